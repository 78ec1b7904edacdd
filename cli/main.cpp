#include <fmt/core.h>

#include <cstdio>

#include "arguments.h"
#include "console.h"
#include "core/file.h"
#include "core/parallel.h"
#include "core/text.h"
#include "json.h"
#include "pipeline/machine.h"
#include "signals.h"
#include "simd/instruction_set.h"
#include "values.h"

namespace fieldbake {
namespace {

void choose_instruction_set(const std::string& name) {
  if (name == "auto") return;
  std::vector<std::string> choices{"auto"};
  for (const InstructionSet set : supported_instruction_sets()) {
    if (name == choices.emplace_back(words(set)[int(set)])) return use_instruction_set(set);
  }
  const bool exists = std::ranges::count(words(InstructionSet{}), name) > 0;
  throw bad_input(fmt::format("--simd {}: {}; this CPU runs {}", name,
                              exists ? "this CPU lacks it" : "there is no such instruction set",
                              join(choices)));
}

int thread_count(const std::optional<std::string>& option) {
  const int wanted = option ? integer_option("--threads", *option, 1, 1024) : usable_cpus();
  const int threads = fit_threads_to_limits(wanted);
  if (option && threads < wanted) {
    print_message({{}, fmt::format("using {} threads, since ulimit leaves no room for {}", threads, wanted)},
                  "warning");
  }
  return threads;
}

int run(int argc, char** argv, CommonOptions& common) {
  reserve_standard_descriptors();
  handle_signals();
  const Invocation invocation = parse_arguments(argc, argv, common);
  if (!invocation.command) return 0;
  console_mode() = {common.json, common.quiet, common.verbose};
  choose_instruction_set(lowercase(common.simd.value_or("auto")));
  const ThreadLimit limit(thread_count(common.threads));
  return invocation.command->run(invocation.operands);
}

int run_and_explain(int argc, char** argv) {
  CommonOptions common;
  try {
    const int code = run(argc, argv, common);
    if (std::ferror(stdout) != 0) throw failure("cannot write to standard output");
    return code;
  } catch (...) {
    const Error error = current_error();
    print_error(error);
    if (common.json) print_json({{"ok", false}, {"errors", json_of(error)}});
    return int(error.fault());
  }
}

}  // namespace
}  // namespace fieldbake

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) { return fieldbake::run_and_explain(argc, argv); }
