#include "core/file_names.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.h"

namespace fieldbake {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : whole;
}

bool stays_within(const fs::path& path) {
  return !path.empty() && path.is_relative() && *path.lexically_normal().begin() != "..";
}

std::string stem_of(const fs::path& path) { return path == "-" ? "stdin" : path.stem().string(); }

void check_writable(const fs::path& path) {
  const auto cannot = [&](const std::string& cause) {
    return failure(SourceLocation::of_file(path), "cannot write: " + cause);
  };
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  if (fs::is_directory(status)) throw cannot("it is a folder");
  if (fs::exists(status) && !fs::is_regular_file(status)) return;  // its folder is not written to

  fs::path folder = path.parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, error)) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  if (!fs::is_directory(folder, error)) throw cannot(fmt::format("'{}' is not a folder", folder.string()));
  if (::access(folder.c_str(), W_OK | X_OK) != 0) throw cannot(std::strerror(errno));
}

}  // namespace fieldbake
