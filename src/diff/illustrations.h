// The pictures that show a difference to people, as PNG files.
#pragma once

#include <span>

#include "diff/comparison.h"
#include "diff/contents.h"
#include "diff/samples.h"

namespace fieldbake {

/// From the `heat` of `compare_samples`: black where equal, dim violet within the limits, and red to pale
/// yellow as failures grow. A volume shows its worst cell along z.
std::string draw_heat(std::span<const float> heat, int width, int height);

std::string draw_flip(std::span<const float> errors, int width, int height);

/// Sets the golden, the actual and the caption: of the part, channel and slice that `worst` points at.
void draw_sides(const Contents& golden, const Contents& actual, const Tally& worst, Illustrations& pictures);

}  // namespace fieldbake
