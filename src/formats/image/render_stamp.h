// What a rendered picture records about the renderer, so that goldens outlive a change of its noise.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace fieldbake {

struct RenderStamp {
  using Texts = std::map<std::string, std::string>;

  int revision = 0;      ///< rises whenever a release draws other samples
  double tolerance = 0;  ///< of the rays' directions, in radians
  std::string pass;      ///< that a PNG holds; an EXR's channels name their own

  /// As an EXR's string attributes, or a PNG's tEXt chunks.
  Texts texts() const;
  /// Moves the stamp out of a file's texts, if they hold one.
  static std::optional<RenderStamp> take_from(Texts& texts);
};

}  // namespace fieldbake
