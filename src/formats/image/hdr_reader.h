// Reads Radiance RGBE pictures (.hdr). stb_image would fill one that is cut short with made-up pixels.
#pragma once

#include <string_view>

#include "core/grid.h"

namespace fieldbake {

/// Linear R, G and B. Throws bad_input if the file is damaged, cut short or too large.
Grid decode_hdr(std::string_view bytes);

}  // namespace fieldbake
