#include "core/file_names.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.h"

namespace fieldbake {

namespace fs = std::filesystem;

fs::path link_target(const fs::path& path) {
  constexpr int kMostLinks = 40;  // as in the kernel, which refuses what is left of a cycle
  std::error_code error;
  fs::path target = path;
  for (int i = 0; i < kMostLinks && fs::is_symlink(target, error) && !names_a_descriptor(target); ++i)
    target = target.parent_path() / fs::read_symlink(target, error);
  return target;
}

bool names_a_descriptor(const fs::path& path) {
  if (path.filename().string().find_first_not_of("0123456789") != std::string::npos) return false;
  std::error_code error;
  const fs::path folder = fs::canonical(path.parent_path(), error);
  return folder.filename() == "fd" && folder.string().starts_with("/proc/");
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path whole = fs::weakly_canonical(fs::absolute(link_target(path), error), error);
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
  const fs::path target = link_target(path);
  const fs::file_status status = fs::symlink_status(target, error);
  if (fs::is_directory(status)) throw cannot("it is a folder");
  if (fs::exists(status) && !fs::is_regular_file(status)) return;  // its folder is not written to

  fs::path folder = target.parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, error)) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  if (!fs::is_directory(folder, error)) throw cannot(fmt::format("'{}' is not a folder", folder.string()));
  if (::access(folder.c_str(), W_OK | X_OK) != 0) throw cannot(std::strerror(errno));
}

}  // namespace fieldbake
