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
           info_command,
       }) {
    commands.push_back(make());
  }
  return commands;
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
