#include "pipeline/cache.h"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>

#include <cstring>
#include <tuple>

#include "core/error.h"
#include "core/file.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".fbc";

/// The program's notes hold the build ID, which the linker derives from all of its code.
Digest this_build() {
  Digest digest;
  dl_iterate_phdr(
      [](dl_phdr_info* program, size_t, void* result) {
        Digest& notes = *static_cast<Digest*>(result);
        for (const ElfW(Phdr) & segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
          const auto* start = reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);
          if (segment.p_type == PT_NOTE) notes = notes.then(std::string_view(start, segment.p_memsz));
        }
        return 1;  // the program comes first, and its libraries do not count
      },
      &digest);
  return digest;
}

/// It ends each entry. It covers the key too, so that an entry under the wrong name is a miss.
std::string checksum(Digest key, std::string_view bytes) { return key.then(bytes).hex(); }

}  // namespace

Cache::Cache(fs::path folder) : folder_(std::move(folder)), build_(this_build()) {}

fs::path Cache::path_of(Digest key) const {
  const std::string name = build_.then(key).hex();
  return folder_ / name.substr(0, 2) / name.substr(2).append(kExtension);
}

std::optional<std::string> Cache::load(Digest key) const {
  const fs::path path = path_of(key);
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return std::nullopt;
  try {
    std::string bytes = read_file(path);
    const size_t size = bytes.size() - std::min(bytes.size(), checksum({}, "").size());
    if (bytes.substr(size) != checksum(key, {bytes.data(), size})) return std::nullopt;
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);  // marks it as used, for `trim`
    bytes.resize(size);
    return bytes;
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool Cache::load(Digest key, Grid& grid) const {
  const std::optional<std::string> bytes = load(key);
  if (!bytes || bytes->size() != bytes_of(grid.values).size()) return false;
  std::memcpy(grid.values.data(), bytes->data(), bytes->size());
  return true;
}

void Cache::store(Digest key, std::string_view bytes) const {
  write_file(path_of(key), [&](Sink sink) {
    sink(bytes);
    sink(checksum(key, bytes));
  });
}

void Cache::trim(double most_bytes) const {
  // Other processes may remove entries meanwhile, so no error here is worth stopping for.
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> entries;
  std::error_code walking, ignored;
  for (fs::recursive_directory_iterator file(folder_, walking), end; file != end; file.increment(walking)) {
    const uintmax_t size = file->file_size(ignored);
    if (ignored || file->path().extension() != kExtension) continue;
    entries.emplace_back(file->last_write_time(ignored), size, file->path());
  }
  std::ranges::sort(entries, std::greater());
  double kept = 0;
  for (const auto& [used, size, path] : entries) {
    if ((kept += double(size)) > most_bytes) fs::remove(path, ignored);
  }
}

}  // namespace fieldbake
