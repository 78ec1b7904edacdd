#include "command.h"

namespace fieldbake {

std::vector<CommandPtr> all_commands() {
  std::vector<CommandPtr> commands;
  for (const auto make : {
           render_command,
           bake_command,
           check_command,
           diff_command,
           verify_command,
           probe_command,
           trace_command,
           info_command,
           init_command,
           schema_command,
           completion_command,
           man_command,
       }) {
    commands.push_back(make());
  }
  return commands;
}

std::vector<Usage> all_usages() {
  static const std::vector<CommandPtr> kCommands = all_commands();
  std::vector<Usage> usages;
  usages.reserve(kCommands.size());
  for (const CommandPtr& command : kCommands) usages.push_back(command->usage());
  return usages;
}

std::vector<Option> CommonOptions::options() {
  return {
      {"-j,--threads", &threads, "N", "Threads to use (default: the CPUs that this process may use)"},
      {"--simd", &simd, "auto|avx512|avx2|sse4|neon|scalar", "Instruction set; all give the same bits"},
      {"--json", &json, "", "Print one JSON document"},
      {"-q,--quiet", &quiet, "", "Print errors only"},
      {"-v,--verbose", &verbose, "", "Print timings by stage"},
  };
}

}  // namespace fieldbake
