// The chunks that a PNG file is made of.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fieldbake {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

struct PngChunk {
  std::string_view type, data;
};

/// All of them, to IEND. The bytes start with the signature. Throws bad_input if the file is cut short or a
/// checksum is wrong.
std::vector<PngChunk> png_chunks(std::string_view bytes);

/// The tEXt chunks, by keyword; none unless the bytes are a PNG. Throws as `png_chunks` does.
std::map<std::string, std::string> png_texts(std::string_view bytes);

/// With its length and its checksum.
std::string encode_png_chunk(PngChunk chunk);

}  // namespace fieldbake
