// Cameras store a picture as the sensor lay, and say in its EXIF record which way is up.
#pragma once

#include <string_view>

#include "formats/image/image.h"

namespace fieldbake {

/// The image as viewers show it. `record` is a whole JPEG file, or an EXIF record from its "Exif" on; one
/// that is missing or damaged turns nothing.
Image upright(Image image, std::string_view record);

}  // namespace fieldbake
