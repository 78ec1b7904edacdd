// What has been made from a batch's input files, such as meshes with their trees, shared by all its scenes.
#pragma once

#include <functional>
#include <memory>

#include "core/callables.h"
#include "core/vec.h"
#include "pipeline/file_versions.h"

namespace fieldbake {

/// Any thread may call any of these.
class InputStore {
 public:
  struct Item {
    std::shared_ptr<const void> value;
    double bytes = 0;  ///< of memory, roughly
  };

  /// The listener, if any, hears of each file before it is read or looked for.
  explicit InputStore(double most_memory = kInfinity, FileListener listener = {})
      : most_memory_(most_memory), listener_(std::move(listener)) {}

  double most_memory() const { return most_memory_; }
  /// For use on that file.
  FileVersions& files_for(const std::filesystem::path& path);

  /// The item is made once, however many ask for it at a time. It stays while anyone holds its value, and
  /// afterwards while there is room.
  Item get(const Digest& key, FunctionRef<Item()> make);

  /// A scene is done with items of this size. The next may well want the same, so that much is spared.
  void spare(double bytes);

  /// Drops items that nobody holds, the longest unused first, until they take at most this much.
  void trim(double most_idle_bytes);

 private:
  struct Slot {
    std::mutex making;
    Item item;
    uint64_t last_use = 0;
  };

  double most_memory_;
  FileListener listener_;
  FileVersions files_;
  std::mutex mutex_;  ///< guards all below, and each slot's item and last use
  std::map<Digest, std::shared_ptr<Slot>> slots_;
  uint64_t uses_ = 0;
  double bytes_ = 0;
  double spared_bytes_ = 256e6;
};

}  // namespace fieldbake
