// The files that a scene writes.
#pragma once

#include <optional>
#include <span>
#include <variant>

#include "diff/limits.h"
#include "formats/options.h"
#include "schema/values.h"

namespace fieldbake {

/// Those up to `kSixWayNegative` are averaged over the pixel; the rest come from the ray through its centre.
enum class Pass {
  kColor,
  kAlbedo,
  kInscatter,
  kSixWayPositive,
  kSixWayNegative,
  kDepth,
  kPosition,
  kNormal,
  kId,
  kDirection,
  kDeflection,
  kStmap,
  kShift,
  kTransmittance,
  kSteps,
  kStatus,
  kMotion,
  kRedshift
};
constexpr auto words(Pass) {
  return std::array{
      "color",    "albedo",        "inscatter", "six_way_positive", "six_way_negative", "depth",
      "position", "normal",        "id",        "direction",        "deflection",       "stmap",
      "shift",    "transmittance", "steps",     "status",           "motion",           "redshift"};
}
constexpr bool is_filtered(Pass pass) { return pass <= Pass::kSixWayNegative; }
constexpr bool is_six_way(Pass pass) {
  return pass == Pass::kSixWayPositive || pass == Pass::kSixWayNegative;
}

/// The pass's channels, as an EXR names them.
const std::vector<std::string>& channels_of(Pass pass);

enum class Units { kMetres, kBox };
constexpr auto words(Units) { return std::array{"metres", "box"}; }

enum class DisplayWindow { kCrop, kFrame };
constexpr auto words(DisplayWindow) { return std::array{"crop", "frame"}; }

enum class ColorSpace { kRec709, kAcesCg };
constexpr auto words(ColorSpace) { return std::array{"rec709", "acescg"}; }

/// The ref's last part, which names its grid in a .vdb of several.
std::string grid_name_of(const BakeRef& ref);

/// One of the three says where a preview cuts a volume.
struct SliceKeys {
  std::optional<double> x, y, z;

  void describe(Keys& keys);
};

/// A bake's output if it has `bake`, and otherwise a picture.
struct Output {
  Provenance provenance;
  Name path;
  std::optional<std::variant<BakeRef, std::vector<BakeRef>>> bake;
  std::vector<Pass> passes{Pass::kColor};
  std::optional<Precision> precision;
  DisplayWindow window = DisplayWindow::kCrop;
  ColorSpace colorspace = ColorSpace::kRec709;
  double exposure = 0;
  ToneMap tonemap = ToneMap::kNeutral;
  GridOptions options;
  Units units = Units::kMetres;
  std::optional<SliceKeys> slice;
  bool flipbook = false;
  int padding = 0;
  CompareLimits compare;

  std::string extension() const;
  /// What `exposure` multiplies light by.
  double gain() const;
  /// What `bake` names: none for a picture, and several only for a .vdb.
  std::span<const BakeRef> refs() const;
  /// Whether `bake` is a list, whose grids are named after their refs.
  bool lists_bakes() const;
  /// `options`, with the slice, and the precision that suits this kind of output unless one was given.
  GridOptions file_options() const;
  void describe(Keys& keys);
};

}  // namespace fieldbake
