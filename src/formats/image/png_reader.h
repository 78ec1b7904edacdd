// Reads PNG files of any depth, with or without a palette.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "formats/image/image_reader.h"

namespace fieldbake {

inline bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1a\n"); }

struct Png {
  Image image;
  std::map<std::string, std::string> texts;  ///< by keyword
};

/// Throws bad_input if the file is cut short or too large, or if any checksum is wrong.
Png decode_png(std::string_view bytes, const MemoryLimit& memory, Exif exif = Exif::kHeeded);

}  // namespace fieldbake
