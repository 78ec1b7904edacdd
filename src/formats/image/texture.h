// A picture that is to be light or colour, as a sky or on a surface.
#pragma once

#include <string>
#include <vector>

#include "formats/image/image_reader.h"

namespace fieldbake {

struct DecodedTexture {
  Image image;  ///< finite, and in the primaries of Rec. 709
  std::vector<std::string> warnings;
};

/// Throws bad_input as `decode_image` does, and for a NaN or a cube map.
DecodedTexture decode_texture(std::string_view bytes, const MemoryLimit& memory, Exif exif = Exif::kHeeded);

}  // namespace fieldbake
