// Writes 8-bit PNG files.
#pragma once

#include <cstdint>
#include <span>

#include "core/file.h"

namespace fieldbake {

/// One to four interleaved channels: Y, YA, RGB or RGBA.
void encode_png(int width, int height, int channels, std::span<const uint8_t> pixels, Sink sink);

}  // namespace fieldbake
