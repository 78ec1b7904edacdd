#include "formats/image/jpeg_reader.h"

#include "core/error.h"
#include "formats/bytes.h"
#include "formats/image/stb_decoder.h"
#include "formats/limits.h"

namespace fieldbake {
namespace {

/// stb_image makes up whatever is missing from a JPEG.
void check_jpeg(std::string_view bytes) {
  // The markers that follow a byte of 0xFF. Restarts and the start of the picture have no length after them.
  constexpr uint32_t kFirstFrame = 0xC0, kLastFrame = 0xC2, kFirstRestart = 0xD0, kStart = 0xD8, kEnd = 0xD9,
                     kFill = 0xFF;
  constexpr size_t kHeightAt = 4, kWidthAt = 6, kChannelsAt = 8;  // from a frame's marker
  for (size_t at = 2; (at = bytes.find('\xff', at)) < bytes.size() - 1;) {
    const uint32_t marker = big_endian_at(bytes, ++at, 1);
    if (marker == kEnd) return;
    if (marker < kFirstFrame || marker == kFill || (marker >= kFirstRestart && marker <= kStart)) continue;
    if (marker <= kLastFrame && at + kChannelsAt < bytes.size()) {
      const int64_t height = big_endian_at(bytes, at + kHeightAt, 2),
                    width = big_endian_at(bytes, at + kWidthAt, 2);
      check_picture_size(width, height);
      if (size_t(width * height) > bytes.size() * 64 * 8) break;  // a block of 64 takes at least a bit
    }
    at += 1 + big_endian_at(bytes, at + 1, 2);
  }
  throw bad_input("the JPEG file is cut short");
}

}  // namespace

Image decode_jpeg(std::string_view bytes, const MemoryLimit& memory) {
  check_jpeg(bytes);
  return decode_with_stb(bytes, memory);
}

}  // namespace fieldbake
