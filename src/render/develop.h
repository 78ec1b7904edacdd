// From the film to the bytes of a picture file.
#pragma once

#include "core/file.h"
#include "core/grid.h"
#include "scene/snapshot.h"

namespace fieldbake {

/// It rises with each release that draws other samples, and so changes the noise of pictures.
inline constexpr int kRendererRevision = 1;

/// What a picture's file depends on besides its pixels.
struct FilmFacts {
  bool is_transparent = false;
  double tolerance = 0;
  std::optional<Rect> display;  ///< an EXR's display window, from the film's corner

  static FilmFacts of(const SceneSnapshot& scene, std::optional<Rect> display);
};

/// Whether the output is a PNG of data that takes its range from its own values.
bool fits_its_range(const Output& output);
/// The range that a PNG of this pass has unless it is given one.
Interval default_range(const Grid& film, Pass pass);

/// Whether the output is a PNG of the colour, and there is no light in it at all.
bool is_black(const Grid& film, const Output& output);

/// Encodes the output's passes as EXR or PNG, and warns if a range cuts data off. Returns the range that a
/// PNG of data was given. For a sprite, `film` is what `sprite_of` gives.
std::optional<Interval> develop(const Grid& film, const Output& output, const FilmFacts& facts, Sink sink,
                                FunctionRef<void(const std::string&)> warn);

}  // namespace fieldbake
