#include "pipeline/input_store.h"

#include <malloc.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <vector>

namespace fieldbake {

FileVersions& InputStore::files_for(const std::filesystem::path& path) {
  if (listener_) listener_(path);
  return files_;
}

InputStore::Item InputStore::get(const Digest& key, FunctionRef<Item()> make) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Slot> slot = slots_.try_emplace(key, std::make_shared<Slot>()).first->second;
  slot->last_use = ++uses_;
  const double room = std::min(spared_bytes_, most_memory_ / 4);
  lock.unlock();

  const std::scoped_lock making(slot->making);
  if (slot->item.value) return slot->item;
  trim(room);
  // Isolated, or a thread that waits within `make` could take up another scene that wants this very item.
  Item item = tbb::this_task_arena::isolate([&] { return make(); });
  lock.lock();
  bytes_ += item.bytes;
  return slot->item = std::move(item);
}

void InputStore::spare(double bytes) {
  const std::scoped_lock lock(mutex_);
  spared_bytes_ = std::max(spared_bytes_, bytes);
}

void InputStore::trim(double most_idle_bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes_ <= most_idle_bytes) return;
  std::vector<std::pair<uint64_t, Digest>> idle;
  for (const auto& [key, slot] : slots_) {
    if (slot.use_count() == 1 && slot->item.value.use_count() <= 1) idle.emplace_back(slot->last_use, key);
  }
  std::ranges::sort(idle, std::greater());
  double kept = 0;
  for (const auto& [last_use, key] : idle) {
    const double bytes = slots_[key]->item.bytes;
    if ((kept += bytes) <= most_idle_bytes) continue;
    bytes_ -= bytes;
    slots_.erase(key);
  }
  // Small blocks that live on between the freed ones keep malloc from joining and reusing them.
  if (kept > most_idle_bytes) malloc_trim(0);
}

}  // namespace fieldbake
