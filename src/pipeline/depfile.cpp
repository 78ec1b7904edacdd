#include "pipeline/depfile.h"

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

}  // namespace fieldbake
