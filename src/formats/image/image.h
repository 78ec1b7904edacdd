// A picture's samples, in the precision that its file has them.
#pragma once

#include <cstdint>
#include <span>

#include "core/grid.h"

namespace fieldbake {

/// Integers count from 0 to 1. Floats come from an EXR or an HDR, and are linear.
enum class SampleType { kUint8, kUint16, kFloat };

constexpr size_t size_of(SampleType type) { return size_t{1} << int(type); }

/// The type of a PNG's samples, from its 8 or 16 bits.
constexpr SampleType integers_of(int bits) { return bits == 16 ? SampleType::kUint16 : SampleType::kUint8; }

/// The integer that stands for 1.
constexpr int largest_code(SampleType type) { return type == SampleType::kUint16 ? 65535 : 255; }

/// The code nearest to `unit`, halves going up; 0 for NaN.
constexpr int code_from_unit(double unit, int largest) {
  const double code = unit * largest + 0.5;
  return code >= largest ? largest : code > 0 ? int(code) : 0;
}

/// Rows run from the top, with no gap between them. The channels are Y, YA, RGB or RGBA, interleaved.
struct Image {
  /// Zeros after the last sample, so that a kernel may gather a whole word at any sample.
  static constexpr size_t kPadding = 4;

  int width = 0, height = 0, channels = 0;
  SampleType type = SampleType::kUint8;
  Buffer<uint8_t> bytes;  ///< the samples, and then the padding

  Image() = default;
  /// The samples are left unset.
  Image(int columns, int rows, int channel_count, SampleType sample_type);

  bool is_linear() const { return type == SampleType::kFloat; }
  bool has_alpha() const { return channels % 2 == 0; }
  size_t pixels() const { return size_t(width) * height; }
  size_t sample_count() const { return pixels() * channels; }
  /// Of a pixel's first sample.
  size_t index(int x, int y) const { return (size_t(y) * width + x) * channels; }

  /// `Sample` is uint8_t, uint16_t or float, as `type` says.
  template <class Sample>
  std::span<Sample> samples() {
    return {reinterpret_cast<Sample*>(bytes.data()), sample_count()};
  }
  template <class Sample>
  std::span<const Sample> samples() const {
    return {reinterpret_cast<const Sample*>(bytes.data()), sample_count()};
  }

  /// One sample, with no sRGB decoding.
  float operator[](size_t at) const {
    if (type == SampleType::kUint8) return float(bytes[at]) / 255;
    return type == SampleType::kUint16 ? float(samples<uint16_t>()[at]) / 65535 : samples<float>()[at];
  }

  /// Stores the integer that is nearest to `unit`.
  void set_code(size_t at, double unit) {
    if (type == SampleType::kUint8) {
      bytes[at] = uint8_t(code_from_unit(unit, 255));
    } else {
      samples<uint16_t>()[at] = uint16_t(code_from_unit(unit, 65535));
    }
  }
  /// The same, after the sRGB curve.
  void set_srgb_code(size_t at, double linear);

  /// As floats, with named channels.
  Grid to_grid() const;
};

}  // namespace fieldbake
