// A transparent picture as a PNG holds it: in display colours, which are not multiplied by their alpha.
#pragma once

#include "core/grid.h"
#include "scene/snapshot.h"

namespace fieldbake {

/// Where alpha is 0, a sprite holds the nearest colour within this many pixels, so that filtering it leaves
/// no dark rim.
inline constexpr int kBleed = 8;

bool is_sprite(const Output& output, bool is_transparent);

/// R, G, B and A from the film's first four channels. The colours are linear, and tone-mapped.
Grid sprite_of(const Grid& film, const Output& output);

}  // namespace fieldbake
