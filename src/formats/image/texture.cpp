#include "formats/image/texture.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "formats/half.h"
#include "formats/image/exr_color.h"

namespace fieldbake {
namespace {

/// The sun of a real sky often overflows a half.
void make_finite(DecodedTexture& texture) {
  size_t infinite = 0;
  for (float& value : texture.image.samples<float>()) {
    if (std::isfinite(value)) continue;
    if (std::isnan(value)) {
      const size_t pixel = size_t(&value - texture.image.samples<float>().data()) / texture.image.channels;
      throw bad_input(fmt::format("this image holds NaN, at pixel ({}, {})", pixel % texture.image.width,
                                  pixel / texture.image.width));
    }
    value = std::copysign(kLargestHalf, value);
    ++infinite;
  }
  if (infinite == 0) return;
  texture.warnings.push_back(fmt::format(
      "{} of its samples are infinite, and are taken as the largest half, {}", infinite, kLargestHalf));
}

void convert_to_rec709(DecodedTexture& texture, const Chromaticities& space) {
  Image& image = texture.image;
  if (image.channels < 3 || is_same_space(space, kRec709)) return;
  const std::optional<Mat3> matrix = conversion_between(space, kRec709);
  if (!matrix) {
    texture.warnings.emplace_back("its chromaticities span no colour space, so it is taken as Rec. 709");
    return;
  }
  parallel_for(image.pixels(), 65536, [&](size_t begin, size_t end) {
    constexpr double kLargest = std::numeric_limits<float>::max();
    for (size_t pixel = begin; pixel < end; ++pixel) {
      float* rgb = &image.samples<float>()[pixel * image.channels];
      const Vec3 converted = *matrix * Vec3{rgb[0], rgb[1], rgb[2]};
      for (int c = 0; c < 3; ++c) rgb[c] = float(std::clamp(converted[c], -kLargest, kLargest));
    }
  });
}

}  // namespace

DecodedTexture decode_texture(std::string_view bytes, const MemoryLimit& memory, Exif exif) {
  if (!is_exr(bytes)) return {decode_image(bytes, memory, exif)};
  auto [image, part, warnings] = decode_exr_color(bytes, memory);
  if (part.is_cube_map) {
    throw bad_input("this is a cube map; make a latitude-longitude picture of it, as `exrenvmap -l` does");
  }
  DecodedTexture texture{std::move(image), std::move(warnings)};
  make_finite(texture);
  convert_to_rec709(texture, part.chromaticities);
  return texture;
}

}  // namespace fieldbake
