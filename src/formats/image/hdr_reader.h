// Reads Radiance RGBE pictures (.hdr). stb_image would fill one that is cut short with made-up pixels.
#pragma once

#include <string_view>

#include "formats/image/image.h"
#include "formats/memory_limit.h"

namespace fieldbake {

inline bool is_hdr(std::string_view bytes) { return bytes.starts_with("#?"); }

/// Linear R, G and B. Throws bad_input if the file is damaged, cut short or too large.
Image decode_hdr(std::string_view bytes, const MemoryLimit& memory);

}  // namespace fieldbake
