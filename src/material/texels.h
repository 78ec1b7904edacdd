// An image's pixels as linear colours.
#pragma once

#include "core/narrow.h"
#include "formats/image/image.h"

namespace fieldbake {

class Texels {
 public:
  explicit Texels(const Image& image);

  int width() const { return image_.width; }
  int height() const { return image_.height; }

  /// sRGB is decoded; floats are as the file has them.
  Float3 at(int x, int y) const {
    const size_t red = image_.index(x, y), next = image_.channels < 3 ? 0 : 1;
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
  const float* linear_ = nullptr;  ///< for each code
};

}  // namespace fieldbake
