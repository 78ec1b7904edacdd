#include "diff/folders.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "formats/volume/grid_file.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

bool is_housekeeping(const fs::path& path) {
  constexpr std::array kNames{".DS_Store", ".git", ".gitattributes", ".gitignore", ".gitkeep", "Thumbs.db"};
  return std::ranges::count(kNames, path.filename().string()) > 0;
}

bool is_folder(const fs::path& path) {
  std::error_code error;
  const bool found = fs::is_directory(path, error);
  if (error) throw bad_input(SourceLocation::of_file(path), fmt::format("cannot read: {}", error.message()));
  return found;
}

}  // namespace

std::set<fs::path> files_beneath(const fs::path& folder) {
  std::set<fs::path> files;
  try {
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
         entry != end; ++entry) {
      if (is_housekeeping(*entry)) {
        entry.disable_recursion_pending();
      } else if (!entry->is_directory() && !entry->is_other()) {
        files.insert(entry->path().lexically_relative(folder));
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw bad_input(SourceLocation::of_file(folder),
                    fmt::format("cannot list the folder: {}", error.code().message()));
  }
  return files;
}

std::vector<FilePair> pair_files(const fs::path& golden, const fs::path& actual,
                                 const CompareLimits& limits) {
  const bool are_folders = is_folder(golden);
  if (is_folder(actual) != are_folders) {
    throw bad_input(fmt::format("'{}' is a folder and '{}' is not; give two files or two folders",
                                (are_folders ? golden : actual).string(),
                                (are_folders ? actual : golden).string()));
  }
  if (!are_folders) {
    if (is_decoded(golden) || is_decoded(actual)) return {{actual.string(), golden, actual, limits}};
    throw bad_input(SourceLocation::of_file(golden),
                    fmt::format("cannot compare this kind of file, only {}, .hdr, .jpg and .json",
                                join(grid_extensions())));
  }

  const std::set<fs::path> expected = files_beneath(golden), got = files_beneath(actual);
  std::set<fs::path> names = expected;
  names.insert(got.begin(), got.end());
  if (names.empty())
    throw bad_input(
        fmt::format("nothing to compare: '{}' and '{}' hold no files", golden.string(), actual.string()));
  std::vector<FilePair> pairs;
  for (const fs::path& name : names) {
    FilePair& pair = pairs.emplace_back(FilePair{.name = name.string(), .limits = limits});
    if (expected.contains(name)) pair.golden = golden / name;
    if (got.contains(name)) pair.actual = actual / name;
  }
  return pairs;
}

}  // namespace fieldbake
