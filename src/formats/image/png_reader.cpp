#include "formats/image/png_reader.h"

#include <fmt/core.h>
#include <libdeflate.h>
#include <spng.h>

#include <memory>

#include "core/error.h"
#include "formats/cursor.h"
#include "formats/image/exif.h"
#include "formats/image/stb_decoder.h"
#include "formats/limits.h"

namespace fieldbake {
namespace {

/// A chunk is out of place or too long, as in iOS's PNGs and in those with a palette that has spare colours.
struct BreaksStandard {};

void require(int status) {
  constexpr std::array kBreaches{SPNG_EIHDR_SIZE,  SPNG_ENOIHDR,       SPNG_ECHUNK_POS,
                                 SPNG_ECHUNK_SIZE, SPNG_ECHUNK_LIMITS, SPNG_EIDAT_TOO_SHORT};
  if (status == SPNG_OK) return;
  if (std::ranges::count(kBreaches, status) > 0) throw BreaksStandard();
  if (status == SPNG_EMEM) throw std::bad_alloc();
  if (status == SPNG_IO_EOF) throw bad_input("the PNG file is cut short");
  throw bad_input(fmt::format("the PNG file is damaged: {}", spng_strerror(status)));
}

/// In the file, where an index into the palette is one.
int samples_a_pixel(const spng_ihdr& header) {
  switch (header.color_type) {
    case SPNG_COLOR_TYPE_GRAYSCALE_ALPHA: return 2;
    case SPNG_COLOR_TYPE_TRUECOLOR: return 3;
    case SPNG_COLOR_TYPE_TRUECOLOR_ALPHA: return 4;
    default: return 1;
  }
}

struct Unpacking {
  spng_format format;
  int channels;
};

/// To whole bytes, with the palette looked up and a transparent colour made into alpha.
Unpacking unpacking_for(const spng_ihdr& header, bool has_transparency) {
  const bool is_wide = header.bit_depth == 16;
  const int samples = samples_a_pixel(header);
  if (has_transparency && header.color_type == SPNG_COLOR_TYPE_GRAYSCALE) {
    return {is_wide ? SPNG_FMT_GA16 : SPNG_FMT_GA8, 2};
  }
  if (has_transparency) return {is_wide ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, 4};
  if (header.color_type == SPNG_COLOR_TYPE_INDEXED) return {SPNG_FMT_RGB8, 3};
  return {header.bit_depth < 8 ? SPNG_FMT_G8 : SPNG_FMT_PNG, samples};
}

void check_pixels_fit(const spng_ihdr& header, size_t file_size) {
  check_picture_size(header.width, header.height);
  const double bits = double(header.width) * header.height * samples_a_pixel(header) * header.bit_depth;
  if (bits / 8 <= kMostDeflation * double(file_size)) return;
  throw bad_input(fmt::format("the PNG file is cut short: it is too small for {} x {} pixels", header.width,
                              header.height));
}

std::map<std::string, std::string> texts_in(spng_ctx* file) {
  uint32_t count = 0;
  if (spng_get_text(file, nullptr, &count) == SPNG_ECHUNKAVAIL) return {};
  std::vector<spng_text> chunks(count);
  require(spng_get_text(file, chunks.data(), &count));
  std::map<std::string, std::string> texts;
  for (const spng_text& chunk : chunks) {
    if (chunk.text) texts.emplace(chunk.keyword, chunk.text);
  }
  return texts;
}

Png decode_standard_png(std::string_view bytes, const MemoryLimit& memory, Exif exif) {
  // The chunks' checksums cover the same bytes as zlib's own.
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> owner(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32),
                                                             spng_ctx_free);
  spng_ctx* const file = owner.get();
  if (!file) throw std::bad_alloc();
  require(spng_set_crc_action(file, SPNG_CRC_ERROR, SPNG_CRC_ERROR));
  // Texts and colour profiles may be compressed, and nothing says how large they will be.
  constexpr size_t kMostMetadata = 256 << 20;
  require(spng_set_chunk_limits(file, kMostMetadata, kMostMetadata));
  require(spng_set_png_buffer(file, bytes.data(), bytes.size()));

  spng_ihdr header{};
  require(spng_get_ihdr(file, &header));
  check_pixels_fit(header, bytes.size());
  require(spng_decode_chunks(file));  // those before the pixels
  spng_trns transparency{};
  const auto [format, channels] = unpacking_for(header, spng_get_trns(file, &transparency) == SPNG_OK);
  const SampleType type = integers_of(header.bit_depth);
  memory.check_picture(header.width, header.height, channels * size_of(type));

  Image image(int(header.width), int(header.height), channels, type);
  require(spng_decode_image(file, image.bytes.data(), image.sample_count() * size_of(type), format,
                            SPNG_DECODE_TRNS));
  require(spng_decode_chunks(file));  // and those after them
  // libspng 0.7 does not notice a file that ends within its last checksum, which is always the same.
  if (bytes.rfind("IEND\xAE\x42\x60\x82") == bytes.npos) require(SPNG_IO_EOF);
  if (spng_exif record{}; exif == Exif::kHeeded && spng_get_exif(file, &record) == SPNG_OK) {
    image = upright(std::move(image), std::string("Exif\0\0", 6).append(record.data, record.length));
  }
  return {std::move(image), texts_in(file)};
}

/// Damage can look like a breach of the standard, and stb verifies nothing.
void require_checksums(std::string_view bytes) {
  Cursor chunks{bytes.substr(8), "the PNG file is cut short"};
  for (std::string_view chunk; !chunk.starts_with("IEND");) {
    chunk = chunks.take(size_t{4} + big_endian_at(chunks.take(4), 0, 4));
    if (big_endian_at(chunks.take(4), 0, 4) != libdeflate_crc32(0, chunk.data(), chunk.size()))
      require(SPNG_ECHUNK_CRC);
  }
}

}  // namespace

Png decode_png(std::string_view bytes, const MemoryLimit& memory, Exif exif) {
  try {
    return decode_standard_png(bytes, memory, exif);
  } catch (const BreaksStandard&) {
    require_checksums(bytes);
    return {decode_with_stb(bytes, memory)};  // it accepts what libspng refuses
  }
}

}  // namespace fieldbake
