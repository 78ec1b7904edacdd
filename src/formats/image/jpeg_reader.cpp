#include "formats/image/jpeg_reader.h"

#include <fmt/core.h>

#include <climits>
#include <memory>

#include "core/error.h"
#include "formats/bytes.h"
#include "formats/limits.h"

// The analyser has no business in the library's own code, which is compiled here.
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_JPEG
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

namespace fieldbake {
namespace {

/// stb_image makes up whatever is missing from a JPEG.
void check_jpeg(std::string_view bytes, const MemoryLimit& memory) {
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
      memory.check_picture(width, height,
                           size_t{2} * big_endian_at(bytes, at + kChannelsAt, 1));  // stb's and ours
    }
    at += 1 + big_endian_at(bytes, at + 1, 2);
  }
  throw bad_input("the JPEG file is cut short");
}

}  // namespace

Image decode_jpeg(std::string_view bytes, const MemoryLimit& memory) {
  if (bytes.size() > INT_MAX) throw bad_input("the file is over the limit of 2 GB for a JPEG");
  check_jpeg(bytes, memory);
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> samples(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), int(bytes.size()), &width,
                            &height, &channels, 0),
      stbi_image_free);
  if (!samples) {
    const char* cause = stbi_failure_reason();
    throw bad_input(fmt::format("not a readable picture: {}", cause ? cause : "it is damaged"));
  }
  Image image(width, height, channels, SampleType::kUint8);
  std::copy_n(samples.get(), image.sample_count(), image.bytes.begin());
  return image;
}

}  // namespace fieldbake
