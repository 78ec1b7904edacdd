// The files that a scene writes.
#pragma once

#include <optional>
#include <variant>

#include "diff/limits.h"
#include "formats/options.h"
#include "schema/values.h"

namespace fieldbake {

/// Those up to `kInscatter` are averaged over the pixel; the rest come from the ray through its centre.
enum class Pass {
  kColor,
  kAlbedo,
  kInscatter,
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
  kStatus
};
constexpr auto words(Pass) {
  return std::array{"color",     "albedo",     "inscatter", "depth", "position",      "normal", "id",
                    "direction", "deflection", "stmap",     "shift", "transmittance", "steps",  "status"};
}
constexpr bool is_filtered(Pass pass) { return pass <= Pass::kInscatter; }

/// The pass's channels, as an EXR names them.
const std::vector<std::string>& channels_of(Pass pass);

/// A bake's output if it has `bake`, and otherwise a picture.
struct Output {
  Provenance provenance;
  Name path;
  std::optional<BakeRef> bake;
  std::vector<Pass> passes{Pass::kColor};
  std::optional<Precision> precision;
  double exposure = 0;
  ToneMap tonemap = ToneMap::kNeutral;
  GridOptions options;
  bool flipbook = false;
  CompareLimits compare;

  std::string extension() const;
  /// `options`, with the precision that suits this kind of output unless one was given.
  GridOptions file_options() const;
  void describe(Keys& keys);
};

}  // namespace fieldbake
