// Reads a picture in any of the usual formats, told apart by content.
#pragma once

#include <string_view>

#include "formats/image/image.h"

namespace fieldbake {

/// PNG, JPEG, Radiance HDR, or the display window of an EXR's first part.
/// Throws bad_input if the file is damaged, cut short or too large.
Image decode_image(std::string_view bytes);

}  // namespace fieldbake
