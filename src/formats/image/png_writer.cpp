#include "formats/image/png_writer.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <cstdlib>
#include <memory>
#include <new>

#include "core/error.h"
#include "formats/image/deflate.h"
#include "formats/image/png_chunks.h"
#include "formats/image/png_range.h"

namespace {

/// stb frees the result.
unsigned char* compress_for_stb(const unsigned char* bytes, int count, int* size, int /*level*/) {
  const size_t bound = fieldbake::deflate_bound(count);
  auto* room = static_cast<unsigned char*>(std::malloc(bound));
  if (room) *size = int(fieldbake::deflate_quickly({bytes, size_t(count)}, {room, bound}));
  return room;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_for_stb
#define STBIW_CRC32(bytes, count) libdeflate_crc32(0, bytes, count)
#include <stb_image_write.h>

namespace fieldbake {

void encode_png(int width, int height, int channels, std::span<const uint8_t> pixels, Sink sink,
                std::optional<Interval> range, const std::map<std::string, std::string>& texts) {
  constexpr size_t kMostBytes = 2'000'000'000;  // stb counts in int
  if (pixels.size() > kMostBytes) {
    throw bad_input(
        fmt::format("{} x {} pixels are over the limit of 2 GB for a PNG; write EXR", width, height));
  }
  // Differences from the row above. Trying all five filters on each row takes longer than compressing it.
  [[maybe_unused]] static const int kFilter = stbi_write_force_png_filter = 2;
  int size = 0;
  const std::unique_ptr<unsigned char, decltype(&std::free)> file(
      stbi_write_png_to_mem(pixels.data(), 0, width, height, channels, &size), std::free);
  if (!file) throw std::bad_alloc();
  const std::string_view bytes(reinterpret_cast<const char*>(file.get()), size);
  constexpr size_t kHeaderSize = 33;  // the signature and the IHDR chunk, which must come first
  sink(bytes.substr(0, kHeaderSize));
  if (range) sink(encode_range_chunk(*range));
  for (const auto& [keyword, text] : texts)
    sink(encode_png_chunk({"tEXt", fmt::format("{}{}{}", keyword, '\0', text)}));
  sink(bytes.substr(kHeaderSize));
}

}  // namespace fieldbake
