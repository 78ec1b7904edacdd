#include "formats/image/deflate.h"

#include <libdeflate.h>

#include <memory>
#include <new>

namespace fieldbake {

size_t deflate_bound(size_t bytes) { return libdeflate_zlib_compress_bound(nullptr, bytes); }

size_t deflate_quickly(std::span<const uint8_t> bytes, std::span<uint8_t> room) {
  // Filtered pixels have few long repeats, so higher levels search much longer and find little.
  constexpr int kLevel = 1;
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  return libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), room.data(), room.size());
}

}  // namespace fieldbake
