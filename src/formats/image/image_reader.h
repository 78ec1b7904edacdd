// Reads a picture in any of the usual formats, told apart by content.
#pragma once

#include <string_view>

#include "core/grid.h"

namespace fieldbake {

struct Image {
  /// Named channels, in the order Y, YA, RGB or RGBA. Integers count from 0 to 1, with no sRGB decoding.
  Grid grid;
  bool is_linear = false;  ///< EXR or HDR
};

/// PNG, JPEG, Radiance HDR, or the display window of an EXR's first part.
/// Throws bad_input if the file is damaged, cut short or too large.
Image decode_image(std::string_view bytes);

struct ExrPart;

/// Some of a part's channels, over its display window. Compositors store only what is not black, and
/// renderers may store a margin beyond the frame.
Grid in_display_window(Grid data, const ExrPart& part);

/// What `decode_image` takes from an EXR.
Grid color_of_exr(const ExrPart& part);

}  // namespace fieldbake
