// Reads JPEG files.
#pragma once

#include <string_view>

#include "formats/image/image.h"
#include "formats/memory_limit.h"

namespace fieldbake {

inline bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8\xff"); }

/// Throws bad_input if the file is damaged, cut short or too large.
Image decode_jpeg(std::string_view bytes, const MemoryLimit& memory);

}  // namespace fieldbake
