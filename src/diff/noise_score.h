// A paired t-test of two renders, in windows of several sizes.
#pragma once

#include <vector>

#include "core/rect.h"

namespace fieldbake {

/// One channel of linear light, row by row.
struct LightPlane {
  int width, height;
  std::vector<double> values;
  std::vector<double> rounding;  ///< how far the file's precision may have moved each; none in an EXR
};

struct NoiseScore {
  double score = 0;  ///< in standard deviations of a normal distribution
  Rect window;
  double golden = 0, actual = 0;  ///< their means in it
};

/// The window whose mean differs most surely, by more than 2% of its level.
NoiseScore score_against_noise(const LightPlane& golden, const LightPlane& actual);

}  // namespace fieldbake
