// A vector for large arrays of numbers, which leaves new elements unset so that they are written only once.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace fieldbake {

/// Cache-line aligned; on huge pages when large, which spares the kernel most of its page faults.
void* allocate_buffer(size_t bytes);
void free_buffer(void* memory) noexcept;

template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  BufferAllocator(const BufferAllocator<U>&) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_buffer(count * sizeof(T))); }
  void deallocate(T* memory, size_t) noexcept { free_buffer(memory); }
  template <class U>
  void construct(U* element) {
    ::new (static_cast<void*>(element)) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

/// The bytes of a contiguous run of numbers.
template <class Numbers>
std::string_view bytes_of(const Numbers& numbers) {
  return {reinterpret_cast<const char*>(std::data(numbers)), std::span(numbers).size_bytes()};
}

}  // namespace fieldbake
