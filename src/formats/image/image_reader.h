// Reads a picture in any of the usual formats, told apart by content.
#pragma once

#include <string_view>

#include "formats/image/image.h"
#include "formats/memory_limit.h"

namespace fieldbake {

/// Whether a picture is turned upright as its EXIF record says, which glTF forbids.
enum class Exif { kHeeded, kIgnored };

/// PNG, JPEG, WebP, Radiance HDR, or the colour of an EXR.
/// Throws bad_input if the file is damaged, cut short or too large.
Image decode_image(std::string_view bytes, const MemoryLimit& memory, Exif exif = Exif::kHeeded);

}  // namespace fieldbake
