#include "pipeline/file_versions.h"

#include <fmt/core.h>

#include <cstring>

#include "core/error.h"
#include "core/file.h"
#include "core/file_names.h"

namespace fieldbake {

namespace fs = std::filesystem;

bool FileVersions::exists(const fs::path& path) {
  Version& version = version_of(path);
  const std::scoped_lock lock(version.mutex);
  std::error_code error;
  if (!version.exists)
    version.exists = fs::exists(path, error) || error;  // reading will name any other error
  return *version.exists;
}

std::string FileVersions::read(const fs::path& path, size_t most) {
  Version& version = version_of(path);
  const std::scoped_lock lock(version.mutex);
  if (version.bytes) return *version.bytes;
  if (version.exists == false)
    throw bad_input(SourceLocation::of_file(path), fmt::format("cannot read: {}", std::strerror(ENOENT)));

  std::error_code error;
  const auto changed = [&] {
    return failure(SourceLocation::of_file(path), "this file changed during the run, which needs it again");
  };
  if (version.digest && !fs::exists(path, error)) throw changed();
  std::string bytes = read_file(path, most);
  if (bytes.size() > most) return bytes;
  const Digest digest = digest_of(bytes);
  if (version.digest && digest != version.digest) throw changed();
  version.exists = true;
  version.digest = digest;
  if (path == "-" || !fs::is_regular_file(path, error) || take_room_for(bytes.size())) version.bytes = bytes;
  return bytes;
}

std::optional<Digest> FileVersions::digest(const fs::path& path) {
  Version& version = version_of(path);
  const std::scoped_lock lock(version.mutex);
  return version.digest;
}

FileVersions::Version& FileVersions::version_of(const fs::path& path) {
  const std::scoped_lock lock(mutex_);
  Version*& version = spellings_[path];
  if (!version) version = &versions_[path == "-" ? path : resolved(path)];
  return *version;
}

bool FileVersions::take_room_for(size_t bytes) {
  constexpr size_t kSmall = 1 << 20, kRoom = 32 << 20;
  const std::scoped_lock lock(mutex_);
  if (bytes > kSmall || kept_bytes_ + bytes > kRoom) return false;
  kept_bytes_ += bytes;
  return true;
}

}  // namespace fieldbake
