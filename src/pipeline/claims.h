// The files that a batch reads and writes, so that no output lands on another file's place.
#pragma once

#include <unordered_map>

#include "core/error.h"

namespace fieldbake {

/// A file to be written.
struct Target {
  std::filesystem::path identity;  ///< its resolved path
  std::filesystem::path path;
  SourceLocation location;
};

class Claims {
 public:
  /// `owner` is the words for what has the file, such as "an input".
  void add_input(const std::filesystem::path& path, const std::string& owner);
  /// Claims the targets, and gives errors for those that were taken.
  std::vector<Diagnostic> claim(const std::vector<Target>& targets, const std::string& owner);

 private:
  /// What is wrong with it, if anything.
  std::string claim(const std::filesystem::path& file, const std::string& owner);

  std::unordered_map<std::string, std::string> inputs_, outputs_;
  std::unordered_map<std::string, std::string> folders_;  ///< of the outputs
};

}  // namespace fieldbake
