#include "formats/image/png_chunks.h"

#include <libdeflate.h>

#include "core/error.h"
#include "formats/bytes.h"

namespace fieldbake {
namespace {

/// A chunk's length, type and checksum are a word each.
constexpr size_t kWord = 4;

uint32_t checksum(PngChunk chunk) {
  return libdeflate_crc32(libdeflate_crc32(0, chunk.type.data(), kWord), chunk.data.data(),
                          chunk.data.size());
}

std::string word(uint32_t number) {
  return {char(number >> 24), char(number >> 16), char(number >> 8), char(number)};
}

}  // namespace

std::vector<PngChunk> png_chunks(std::string_view bytes) {
  std::vector<PngChunk> chunks;
  std::string_view rest = bytes.substr(kPngSignature.size());
  while (chunks.empty() || chunks.back().type != "IEND") {
    const size_t length = big_endian_at(rest, 0, kWord);
    if (rest.size() < length + 3 * kWord) throw bad_input("the PNG file is cut short");
    chunks.push_back({rest.substr(kWord, kWord), rest.substr(2 * kWord, length)});
    if (checksum(chunks.back()) != big_endian_at(rest, length + 2 * kWord, kWord)) {
      throw bad_input("the PNG file is damaged: a checksum does not match");
    }
    rest.remove_prefix(length + 3 * kWord);
  }
  return chunks;
}

std::map<std::string, std::string> png_texts(std::string_view bytes) {
  std::map<std::string, std::string> texts;
  if (!bytes.starts_with(kPngSignature)) return texts;
  for (const PngChunk& chunk : png_chunks(bytes)) {
    const size_t end = chunk.data.find('\0');
    if (chunk.type == "tEXt" && end != std::string_view::npos)
      texts.emplace(chunk.data.substr(0, end), chunk.data.substr(end + 1));
  }
  return texts;
}

std::string encode_png_chunk(PngChunk chunk) {
  return word(uint32_t(chunk.data.size())).append(chunk.type).append(chunk.data) + word(checksum(chunk));
}

}  // namespace fieldbake
