// Finished bakes and tiles on disk, by key. Any number of processes may share the folder: an entry appears
// whole or not at all, and carries a checksum, so a damaged one is only a miss.
#pragma once

#include <filesystem>
#include <optional>

#include "core/grid.h"
#include "core/hash.h"

namespace fieldbake {

class Cache {
 public:
  explicit Cache(std::filesystem::path folder);

  std::optional<std::string> load(Digest key) const;
  /// Fills the grid's values; false on a miss.
  bool load(Digest key, Grid& grid) const;
  /// Throws a failure if it cannot write.
  void store(Digest key, std::string_view bytes) const;

  /// Removes the entries that have gone unused the longest, until the rest take at most this much.
  void trim(double most_bytes) const;

 private:
  std::filesystem::path path_of(Digest key) const;

  std::filesystem::path folder_;
  Digest build_;  ///< another build may compute other values, so it has other entries
};

}  // namespace fieldbake
