// A command is its options and what it does with them. Parsing, help and completion all read this.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace fieldbake {

inline constexpr const char* kProgramSummary =
    "Renders curved rays and fog, and bakes wind and scalar fields, from YAML scenes.";

struct Option {
  std::string names;  ///< such as "-o,--output-dir"
  /// A flag, an option that is given at most once, or one that repeats.
  std::variant<bool*, std::optional<std::string>*, std::vector<std::string>*> target;
  std::string value;  ///< what the help calls its value, such as "DIR"; empty for a flag
  std::string help;
};

struct Usage {
  std::string name;
  std::string summary;
  std::string operands;  ///< such as "SCENE..."; empty if it takes none
  size_t fewest_operands = 1, most_operands = SIZE_MAX;
  std::vector<Option> options;
  std::vector<std::string> examples;  ///< each without the leading "fieldbake "
};

class Command {
 public:
  virtual ~Command() = default;

  /// Every command also takes --json, -q, -v, --threads and --simd.
  virtual Usage usage() = 0;
  /// Returns the exit code, or throws Error.
  virtual int run(const std::vector<std::string>& operands) = 0;
};

using CommandPtr = std::unique_ptr<Command>;

CommandPtr render_command();
CommandPtr bake_command();
CommandPtr check_command();
CommandPtr diff_command();
CommandPtr verify_command();
CommandPtr probe_command();
CommandPtr trace_command();
CommandPtr info_command();
CommandPtr init_command();
CommandPtr schema_command();
CommandPtr completion_command();
CommandPtr man_command();

/// In the order that the help lists them.
std::vector<CommandPtr> all_commands();

/// Every command's usage, for documents: the options' targets are not to be used.
std::vector<Usage> all_usages();

/// The options that every command takes.
struct CommonOptions {
  bool json = false, quiet = false, verbose = false;
  std::optional<std::string> threads, simd;

  std::vector<Option> options();
};

}  // namespace fieldbake
