#include "pipeline/claims.h"

#include <fmt/core.h>

#include "core/file_names.h"

namespace fieldbake {

namespace fs = std::filesystem;

void Claims::add_input(const fs::path& path, const std::string& owner) {
  inputs_.emplace(resolved(path), owner);
}

std::vector<Diagnostic> Claims::claim(const std::vector<Target>& targets, const std::string& owner) {
  constexpr size_t kEnough = 10;
  std::vector<Diagnostic> errors;
  for (const Target& target : targets) {
    const std::string clash = claim(target.identity, owner);
    if (clash.empty() || errors.size() == kEnough) continue;
    errors.push_back(
        {target.location, fmt::format("the output '{}' would overwrite {}", target.path.string(), clash)});
  }
  return errors;
}

std::string Claims::claim(const fs::path& file, const std::string& owner) {
  if (const auto taken = inputs_.find(file); taken != inputs_.end()) return taken->second;
  if (const auto [taken, is_new] = outputs_.emplace(file, owner); !is_new) return taken->second;
  if (const auto taken = folders_.find(file); taken != folders_.end())
    return "the folder of " + taken->second;
  for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (const auto taken = outputs_.find(folder); taken != outputs_.end())
      return taken->second + ", with its folder";
    if (!folders_.emplace(folder, owner).second) break;
  }
  return "";
}

}  // namespace fieldbake
