// Any picture or grid file in one form, so that one comparison serves them all.
#pragma once

#include <optional>

#include "core/color.h"
#include "formats/image/exr_reader.h"
#include "formats/image/render_stamp.h"
#include "formats/options.h"

namespace fieldbake {

/// Every sample of a PNG or JPEG is a whole multiple of one over this, whatever its depth.
inline constexpr double kDisplayLevels = 65535;

struct Contents {
  enum Kind { kRadiance, kDisplay, kGrid };  ///< EXR or HDR; PNG or JPEG; any other

  Kind kind = kGrid;
  std::vector<ExrPart> parts;  ///< channels are sorted by name; a volume's slices lie one under the other
  std::optional<int> slices;   ///< of a volume
  std::optional<Box> bounds;
  std::optional<Interval> range;  ///< that a PNG records
  std::optional<RenderStamp> stamp;

  int revision() const { return stamp ? stamp->revision : 0; }
  /// The rows of a picture, or of one slice.
  int height(const ExrPart& part) const { return part.data.height / slices.value_or(1); }
  /// [x, y] as the file counts them, or [x, y, z].
  std::vector<int> coordinates(const ExrPart& part, size_t pixel) const;
};

bool holds_samples(std::string_view extension);

/// Throws bad_input if the file does not decode.
Contents decode_contents(std::string_view extension, std::string_view bytes);

/// How their parts, sizes, windows, bounds or channel names differ; empty if they do not.
std::string describe_mismatch(const Contents& golden, const Contents& actual);

/// How the ranges of two PNGs differ; empty unless both record one and they do.
std::string describe_other_range(const Contents& golden, const Contents& actual);

/// A part's R, G and B, or its Y as grey.
class ColorChannels {
 public:
  static std::optional<ColorChannels> of(const Contents& contents, const ExrPart& part);

  bool includes(const Channel& channel) const { return std::ranges::count(channels_, &channel) > 0; }
  /// As a screen shows the pixel: linear, within 0..1.
  Color operator()(size_t pixel) const;

 private:
  std::array<const Channel*, 3> channels_{};
  bool is_radiance_ = false;
};

}  // namespace fieldbake
