// The colour picture among an EXR's channels.
#pragma once

#include "formats/image/exr_reader.h"
#include "formats/image/image.h"

namespace fieldbake {

/// Over the part's display window. Throws bad_input if it has no colour.
Image color_of_exr(const ExrPart& part);

}  // namespace fieldbake
