// A batch's view of the disk, in which each file stays as it was first seen.
#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <mutex>
#include <optional>

#include "core/hash.h"

namespace fieldbake {

using FileListener = std::function<void(const std::filesystem::path&)>;

/// Small files are kept, and so are pipes, which can be read only once. Of the others only a digest is.
/// Any thread may call any of these.
class FileVersions {
 public:
  bool exists(const std::filesystem::path& path);

  /// As `read_file`. Throws a failure if the file has to be read again and is no longer the same.
  std::string read(const std::filesystem::path& path, size_t most = std::numeric_limits<size_t>::max());

  /// None until the file has been read.
  std::optional<Digest> digest(const std::filesystem::path& path);

 private:
  struct Version {
    std::mutex mutex;
    std::optional<bool> exists;
    std::optional<Digest> digest;
    std::optional<std::string> bytes;
  };

  Version& version_of(const std::filesystem::path& path);
  bool take_room_for(size_t bytes);

  std::mutex mutex_;
  std::map<std::string, Version> versions_;  ///< by resolved path
  std::map<std::string, Version*> spellings_;
  size_t kept_bytes_ = 0;
};

}  // namespace fieldbake
