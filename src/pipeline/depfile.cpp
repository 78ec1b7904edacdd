#include "pipeline/depfile.h"

#include <fmt/core.h>

#include "core/error.h"

namespace fieldbake {
namespace {

std::string escaped(const std::filesystem::path& path) {
  std::string text;
  size_t backslashes = 0;
  for (const char c : path.string()) {
    if (c == '\n')
      throw bad_input(SourceLocation::of_file(path), "a depfile cannot hold a name with a line break");
    if (c == ' ') text.append(backslashes, '\\');
    if (c == ' ' || c == '#' || c == ':') text += '\\';
    backslashes = c == '\\' ? backslashes + 1 : 0;
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

}  // namespace

std::string make_rule(const std::vector<std::filesystem::path>& targets,
                      const std::vector<std::filesystem::path>& inputs) {
  if (targets.empty()) return "";
  std::string rule;
  for (const auto& target : targets) rule += (rule.empty() ? "" : " ") + escaped(target);
  rule += ':';
  for (const auto& input : inputs) rule += " \\\n  " + escaped(input);
  rule += '\n';
  for (const auto& input : inputs) rule += escaped(input) + ":\n";
  return rule;
}

std::vector<std::string> depfile_warnings(const std::vector<std::filesystem::path>& names) {
  std::vector<std::string> warnings;
  const auto check = [&](std::string_view tool, std::string_view characters, std::string_view outcome) {
    for (const std::filesystem::path& name : names) {
      const size_t at = name.native().find_first_of(characters);
      if (at == std::string::npos) continue;
      warnings.push_back(fmt::format("{} cannot read the '{}' in '{}', and {}; rename it", tool,
                                     name.native()[at], name.string(), outcome));
      return;
    }
  };
  check("Ninja", "\"&'*;<>?^`|\t", "will always rebuild");
  check("Make", "%;=|\t", "may stop or miss a change");
  return warnings;
}

}  // namespace fieldbake
