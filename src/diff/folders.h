// Finds the files to compare.
#pragma once

#include <set>

#include "diff/comparison.h"

namespace fieldbake {

/// Every file beneath the folder, by its path from there; but not those of Git and of file managers.
std::set<std::filesystem::path> files_beneath(const std::filesystem::path& folder);

/// Two files as one pair, or two folders file by file. Throws bad_input if there is nothing to compare.
std::vector<FilePair> pair_files(const std::filesystem::path& golden, const std::filesystem::path& actual,
                                 const CompareLimits& limits);

}  // namespace fieldbake
