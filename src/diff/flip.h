// LDR-FLIP: how different two pictures look to someone who flips between them. From Andersson, Nilsson,
// Akenine-Möller, Oskarsson, Åström and Fairchild, "FLIP: A Difference Evaluator for Alternating Images"
// (2020).
#pragma once

#include "core/buffer.h"
#include "core/callables.h"
#include "core/color.h"

namespace fieldbake {

/// The linear colour, within 0..1, of the pixel with this index.
using ShownColors = FunctionRef<Color(size_t)>;

struct Flip {
  Buffer<float> errors;  ///< for each pixel, from 0 for none to 1
  double mean = 0;
};

/// At 67 pixels a degree: a 4K screen 0.7 m wide, from 0.7 m away.
Flip measure_flip(int width, int height, ShownColors golden, ShownColors actual);

}  // namespace fieldbake
