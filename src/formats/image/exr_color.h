// The colour picture among an EXR's parts and layers.
#pragma once

#include "formats/image/exr_reader.h"
#include "formats/image/image.h"

namespace fieldbake {

struct ExrColor {
  Image image;   ///< over the display window
  ExrPart part;  ///< that it is from, without samples
  std::vector<std::string> warnings;
};

/// Throws bad_input as `decode_exr` does, and if the file has no colour.
ExrColor decode_exr_color(std::string_view bytes, const MemoryLimit& memory);

}  // namespace fieldbake
