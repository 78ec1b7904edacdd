#include "formats/image/image_reader.h"

#include <fmt/core.h>

#include <climits>
#include <memory>

#include "core/error.h"
#include "core/text.h"
#include "formats/bytes.h"
#include "formats/image/exr_reader.h"
#include "formats/image/hdr_reader.h"
#include "formats/image/png_chunks.h"
#include "formats/limits.h"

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

/// stb_image ignores checksums and the end of the file, and takes the header's size on trust.
void check_png(std::string_view bytes) {
  constexpr size_t kHeaderSize = 13, kWidthAt = 0, kHeightAt = 4, kDepthAt = 8, kColorTypeAt = 9;
  constexpr uint32_t kHasPalette = 1, kHasColor = 2, kHasAlpha = 4;
  std::string_view header;
  size_t packed_bytes = 0;
  bool has_transparency = false;
  for (const PngChunk& chunk : png_chunks(bytes)) {
    if (chunk.type == "IHDR") header = chunk.data;
    if (chunk.type == "IDAT") packed_bytes += chunk.data.size();
    if (chunk.type == "tRNS") has_transparency = true;
  }
  if (header.size() != kHeaderSize) throw bad_input("the PNG file is damaged: it has no header");
  const int64_t width = big_endian_at(header, kWidthAt, 4), height = big_endian_at(header, kHeightAt, 4);
  const uint32_t depth = big_endian_at(header, kDepthAt, 1), type = big_endian_at(header, kColorTypeAt, 1);
  const int channels = (type & kHasColor ? 3 : 1) + (type & kHasAlpha ? 1 : 0);
  const double stored_bytes =
      double(width) * double(height) * (type & kHasPalette ? 1 : channels) * depth / 8;
  check_picture_size(width, height);
  if (stored_bytes > kMostDeflation * double(packed_bytes)) {
    throw bad_input(
        fmt::format("the PNG file is cut short: it is too small for {} x {} pixels", width, height));
  }
  check_picture_memory(width, height, channels + (has_transparency ? 1 : 0));
}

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
      check_picture_memory(width, height, big_endian_at(bytes, at + kChannelsAt, 1));
    }
    at += 1 + big_endian_at(bytes, at + 1, 2);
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

/// In place, from RY = R / Y - 1, Y and BY = B / Y - 1, where Y has the weights of Rec. 709.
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

Grid in_display_window(Grid data, const ExrPart& part) {
  if (part.data == part.display) return data;
  const auto [left, top, width, height] = part.display;
  check_picture_size(width, height);
  check_picture_memory(width, height, data.layout.channels);
  Grid frame(GridLayout::image(width, height, data.layout.channels), 0);
  frame.names = data.names;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int64_t i = int64_t{left} + x - part.data.x, j = int64_t{top} + y - part.data.y;
      if (i < 0 || j < 0 || i >= part.data.width || j >= part.data.height) continue;
      std::copy_n(data.at(int(i), int(j)), data.layout.channels, frame.at(x, y));
    }
  }
  return frame;
}

Grid color_of_exr(const ExrPart& part) {
  Grid grid = part.interleave(color_channels(part));
  if (grid.names.size() >= 3 && grid.names[0] == "RY") rgb_from_chroma(grid);
  grid = in_display_window(std::move(grid), part);
  grid.names = channel_names(grid.layout.channels);
  return grid;
}

Image decode_image(std::string_view bytes) {
  require_content(bytes);
  if (is_exr(bytes)) return {color_of_exr(decode_first_exr_part(bytes)), true};
  if (bytes.starts_with("#?")) return {decode_hdr(bytes), true};
  if (bytes.starts_with(kPngSignature)) {
    check_png(bytes);
  } else if (bytes.starts_with("\xff\xd8\xff")) {
    check_jpeg(bytes);
  } else {
    throw bad_input("not a PNG, JPEG, HDR or EXR file");
  }
  return {decode_integers(bytes), false};
}

}  // namespace fieldbake
