// An image's pixels as linear colours.
#pragma once

#include "core/narrow.h"
#include "formats/image/image.h"

namespace fieldbake {

enum class Reading : uint8_t {
  kColor,  ///< sRGB is decoded
  kData,
  kAlpha  ///< in all three channels; the image must have one
};

class Texels {
 public:
  explicit Texels(const Image& image, Reading reading = Reading::kColor);

  int width() const { return image_.width; }
  int height() const { return image_.height; }

  /// Floats are as the file has them.
  Float3 at(int x, int y) const {
    const size_t red = image_.index(x, y) + first_, next = next_;
    const auto decoded = [&](auto codes) {
      return Float3{linear_[codes[red]], linear_[codes[red + next]], linear_[codes[red + 2 * next]]};
    };
    if (image_.type == SampleType::kUint8) return decoded(image_.samples<uint8_t>());
    if (image_.type == SampleType::kUint16) return decoded(image_.samples<uint16_t>());
    const std::span values = image_.samples<float>();
    return {values[red], values[red + next], values[red + 2 * next]};
  }

 private:
  const Image& image_;
  size_t first_, next_;            ///< from a pixel to its red, and from there to its green
  const float* linear_ = nullptr;  ///< for each code
};

}  // namespace fieldbake
