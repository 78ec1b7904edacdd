// Stopping at once, and tidily, on a signal or when a thread cannot be started.
#pragma once

#include <filesystem>

namespace fieldbake {

/// Call before any other thread starts. A full disk or a closed pipe then gives errors, not signals.
void handle_signals();

/// A new folder for this run alone, removed with all it holds when this ends or a signal stops the program.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace fieldbake
