// Reads still WebP pictures.
#pragma once

#include <string_view>

#include "formats/image/image.h"
#include "formats/memory_limit.h"

namespace fieldbake {

inline bool is_webp(std::string_view bytes) {
  return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

Image decode_webp(std::string_view bytes, const MemoryLimit& memory);

}  // namespace fieldbake
