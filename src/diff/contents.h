// Any picture or grid file in one form, so that one comparison serves them all.
#pragma once

#include <optional>

#include "core/color.h"
#include "formats/image/exr_reader.h"
#include "formats/image/render_stamp.h"
#include "formats/volume/grid_file.h"

namespace fieldbake {

/// Every sample of a PNG or JPEG is a whole multiple of one over this, whatever its depth.
inline constexpr double kDisplayLevels = 65535;

/// A picture, a part of an EXR, or a grid. Channels are sorted by name; a volume's slices lie one under the
/// other.
struct Part : ExrPart {
  std::optional<int> slices;       ///< of a volume
  std::optional<GridLayout> grid;  ///< if the file records its bounds
  std::optional<GridLabel> label;  ///< in a .vdb

  /// The rows of a picture, or of one slice.
  int height() const { return data.height / slices.value_or(1); }
  /// [x, y] as the file counts them, or [x, y, z].
  std::vector<int> coordinates(size_t pixel) const;
};

struct Contents {
  enum Kind { kRadiance, kDisplay, kGrid };  ///< EXR or HDR; PNG or JPEG; any other

  Kind kind = kGrid;
  std::vector<Part> parts;        ///< the grids of a .vdb are sorted by name
  std::optional<Interval> range;  ///< that a PNG records
  std::optional<RenderStamp> stamp;

  int revision() const { return stamp ? stamp->revision : 0; }
  /// What messages call one of the parts.
  std::string_view part_word() const { return kind == kGrid ? "grid" : "part"; }
};

bool holds_samples(std::string_view extension);

/// Throws bad_input if the file does not decode.
Contents decode_contents(std::string_view extension, std::string_view bytes, const MemoryLimit& memory);

/// A part's R, G and B, or its Y as grey.
class ColorChannels {
 public:
  /// A PNG of data is shown over the range `shown`, if both are known.
  static std::optional<ColorChannels> of(const Contents& contents, const ExrPart& part,
                                         std::optional<Interval> shown = {});

  bool includes(const Channel& channel) const { return std::ranges::count(channels_, &channel) > 0; }
  /// As a screen shows the pixel over black: linear, within 0..1.
  Color operator()(size_t pixel) const;

 private:
  std::array<const Channel*, 3> channels_{};
  const Channel* coverage_ = nullptr;  ///< an alpha that the colour has not been multiplied by yet
  Interval rescaled_;                  ///< where 0 and 1 in the file are shown
  bool is_radiance_ = false;
};

}  // namespace fieldbake
