#include "formats/image_reader.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <climits>
#include <memory>

#include "core/error.h"
#include "core/text.h"
#include "formats/exr_reader.h"
#include "formats/hdr_reader.h"

// The analyser has no business in the library's own code, which is compiled here.
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

namespace fieldbake {
namespace {

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

uint32_t big_endian(std::string_view bytes, size_t at, int count) {
  uint32_t number = 0;
  for (const char byte : bytes.substr(at, count)) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

/// stb_image ignores checksums, and the end of the file.
void check_png(std::string_view bytes) {
  for (std::string_view rest = bytes.substr(kPngSignature.size());;) {
    const size_t length = big_endian(rest, 0, 4);
    if (rest.size() < length + 12) throw bad_input("the PNG file is cut short");
    const std::string_view chunk = rest.substr(4, length + 4);
    if (libdeflate_crc32(0, chunk.data(), chunk.size()) != big_endian(rest, length + 8, 4)) {
      throw bad_input("the PNG file is damaged: a checksum does not match");
    }
    if (chunk.starts_with("IHDR") && length >= 8) {
      const int64_t width = big_endian(chunk, 4, 4), height = big_endian(chunk, 8, 4);
      check_picture_size(width, height);
      // Deflate packs at most 1032 bytes into one, and a pixel takes at least a bit.
      if (size_t(width * height) > bytes.size() * 1032 * 8) throw bad_input("the PNG file is cut short");
    }
    if (chunk.starts_with("IEND")) return;
    rest.remove_prefix(length + 12);
  }
}

/// stb_image makes up whatever is missing from a JPEG.
void check_jpeg(std::string_view bytes) {
  constexpr uint32_t kFirstFrame = 0xC0, kLastFrame = 0xC2, kEnd = 0xD9;
  for (size_t at = 2; (at = bytes.find('\xff', at)) < bytes.size() - 1;) {
    const uint32_t marker = big_endian(bytes, ++at, 1);
    if (marker == kEnd) return;
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD8);
    if (!has_length) continue;
    if (marker >= kFirstFrame && marker <= kLastFrame && at + 8 <= bytes.size()) {
      const int64_t height = big_endian(bytes, at + 4, 2), width = big_endian(bytes, at + 6, 2);
      check_picture_size(width, height);
      if (size_t(width * height) > bytes.size() * 64 * 8) break;  // a block of 64 takes at least a bit
    }
    at += 1 + big_endian(bytes, at + 1, 2);
  }
  throw bad_input("the JPEG file is cut short");
}

std::vector<std::string> channel_names(int count) {
  std::vector<std::string> names =
      count < 3 ? std::vector<std::string>{"Y"} : std::vector<std::string>{"R", "G", "B"};
  if (count % 2 == 0) names.emplace_back("A");
  return names;
}

template <class Sample>
Grid decode_with_stb(std::string_view bytes, Sample* load(const stbi_uc*, int, int*, int*, int*, int)) {
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<Sample, void (*)(void*)> samples(
      load(reinterpret_cast<const stbi_uc*>(bytes.data()), int(bytes.size()), &width, &height, &channels, 0),
      stbi_image_free);
  if (!samples) {
    const char* cause = stbi_failure_reason();
    throw bad_input(fmt::format("not a readable picture: {}", cause ? cause : "it is damaged"));
  }
  Grid grid(GridLayout::image(width, height, channels));
  grid.names = channel_names(channels);
  std::transform(samples.get(), samples.get() + grid.values.size(), grid.values.begin(),
                 [](Sample sample) { return float(sample) / std::numeric_limits<Sample>::max(); });
  return grid;
}

Grid decode_integers(std::string_view bytes) {
  if (bytes.size() > INT_MAX) throw bad_input("the file is over the limit of 2 GB for a PNG or JPEG");
  return stbi_is_16_bit_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), int(bytes.size()))
             ? decode_with_stb(bytes, stbi_load_16_from_memory)
             : decode_with_stb(bytes, stbi_load_from_memory);
}

/// In place, from RY = R / Y - 1, Y and BY = B / Y - 1.
void rgb_from_chroma(Grid& grid) {
  for (size_t i = 0; i < grid.values.size(); i += grid.layout.channels) {
    float* pixel = &grid.values[i];
    const float y = pixel[1];
    pixel[0] = (pixel[0] + 1) * y;
    pixel[2] = (pixel[2] + 1) * y;
    pixel[1] = (y - 0.2126F * pixel[0] - 0.0722F * pixel[2]) / 0.7152F;
  }
}

/// The channels that hold the part's colour: plain ones if it has them, or else those of its first layer.
std::vector<std::string> color_channels(const ExrPart& part) {
  const auto with_alpha = [&](std::vector<std::string> names, const std::string& layer = "") {
    if (part.find(layer + "A")) names.push_back(layer + "A");
    return names;
  };
  if (part.channels.size() == 1) return {part.channels[0].name};
  if (part.find("R") || part.find("G") || part.find("B")) return with_alpha({"R", "G", "B"});
  if (part.find("Y") && part.find("RY") && part.find("BY")) return with_alpha({"RY", "Y", "BY"});
  if (part.find("X") && part.find("Y")) return {"X", "Y", "Z"};
  if (part.find("Y")) return with_alpha({"Y"});
  std::vector<std::string> names;
  for (const Channel& channel : part.channels) {
    const std::string layer = channel.name.substr(0, channel.name.size() - 1);
    if (channel.name.ends_with(".R")) return with_alpha({layer + "R", layer + "G", layer + "B"}, layer);
    names.push_back(channel.name);
  }
  throw bad_input(fmt::format("the EXR file has no R, G, B or Y channel, only {}", join(names)));
}

}  // namespace

Grid color_of_exr(const ExrPart& part) {
  Grid grid = part.interleave(color_channels(part));
  if (grid.names.size() >= 3 && grid.names[0] == "RY") rgb_from_chroma(grid);
  grid.names = channel_names(grid.layout.channels);
  return grid;
}

void check_picture_size(int64_t width, int64_t height) {
  if (width < 1 || height < 1) throw bad_input("the picture has no pixels");
  if (std::max(width, height) > kLongestPictureSide) {
    throw bad_input(fmt::format("{} x {} pixels are over the limit of {} a side for a picture", width, height,
                                kLongestPictureSide));
  }
}

Image decode_image(std::string_view bytes) {
  if (is_exr(bytes)) return {color_of_exr(decode_first_exr_part(bytes)), true};
  if (bytes.starts_with("#?")) return {decode_hdr(bytes), true};
  if (bytes.starts_with(kPngSignature)) {
    check_png(bytes);
  } else if (bytes.starts_with("\xff\xd8\xff")) {
    check_jpeg(bytes);
  } else if (bytes.starts_with("version https://git-lfs")) {
    throw bad_input("this is a Git LFS pointer, not the picture; run `git lfs pull`");
  } else {
    throw bad_input(bytes.empty() ? "the file is empty" : "not a PNG, JPEG, HDR or EXR file");
  }
  return {decode_integers(bytes), false};
}

}  // namespace fieldbake
