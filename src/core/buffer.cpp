#include "core/buffer.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace fieldbake {

void* allocate_buffer(size_t bytes) {
  constexpr size_t kCacheLine = 64, kHugePage = size_t{2} << 20;
  const bool large = bytes >= 2 * kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? kHugePage : kCacheLine, bytes) != 0) throw std::bad_alloc();
  if (large) madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  return memory;
}

void free_buffer(void* memory) noexcept { std::free(memory); }

}  // namespace fieldbake
