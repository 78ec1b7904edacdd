#include "formats/image/png_writer.h"

#include <fmt/core.h>
#include <libdeflate.h>
#include <spng.h>

#include <cstdlib>
#include <memory>
#include <new>

#include "core/error.h"
#include "formats/image/deflate.h"
#include "formats/image/png_range.h"

namespace {

/// stb frees the result.
unsigned char* compress_for_stb(const unsigned char* bytes, int count, int* size, int /*level*/) {
  const size_t bound = fieldbake::deflate_bound(count);
  auto* room = static_cast<unsigned char*>(std::malloc(bound));
  if (room) *size = int(fieldbake::deflate_quickly({bytes, size_t(count)}, {room, bound}));
  return room;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_for_stb
#define STBIW_CRC32(bytes, count) libdeflate_crc32(0, bytes, count)
#include <stb_image_write.h>

namespace fieldbake {
namespace {

/// Writes what stb_image_write cannot: texts, and samples of 16 bits.
class SpngWriter {
 public:
  /// The texts must outlive this.
  SpngWriter(const Image& image, std::map<std::string, std::string>& texts, Sink sink) : sink_(sink) {
    if (!file_) throw std::bad_alloc();
    constexpr std::array kColorTypes{SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                     SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ihdr header{uint32_t(image.width), uint32_t(image.height), uint8_t(8 * size_of(image.type)),
                     uint8_t(kColorTypes[image.channels - 1])};
    for (auto& [keyword, text] : texts) {
      chunks_.push_back({.type = SPNG_TEXT, .length = text.size(), .text = text.data()});
      keyword.copy(chunks_.back().keyword, sizeof(spng_text::keyword) - 1);
    }
    require(spng_set_png_stream(file_.get(), pass_on, this));
    require(spng_set_ihdr(file_.get(), &header));
    if (!chunks_.empty()) require(spng_set_text(file_.get(), chunks_.data(), uint32_t(chunks_.size())));
  }

  /// All that comes before the pixels.
  void write_head() { require(spng_encode_chunks(file_.get())); }

  void write_whole(std::span<const uint16_t> samples) {
    require(spng_set_option(file_.get(), SPNG_IMG_COMPRESSION_LEVEL, 1));
    require(spng_set_option(file_.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
    require(spng_encode_image(file_.get(), samples.data(), samples.size_bytes(), SPNG_FMT_PNG,
                              SPNG_ENCODE_FINALIZE));
  }

 private:
  /// No exception may pass through the library's C.
  static int pass_on(spng_ctx*, void* self, void* bytes, size_t count) {
    SpngWriter& writer = *static_cast<SpngWriter*>(self);
    try {
      writer.sink_({static_cast<const char*>(bytes), count});
      return SPNG_OK;
    } catch (...) {
      writer.error_ = std::current_exception();
      return SPNG_IO_ERROR;
    }
  }

  void require(int status) const {
    if (error_) std::rethrow_exception(error_);
    if (status != SPNG_OK)
      throw failure(fmt::format("cannot encode the PNG file: {}", spng_strerror(status)));
  }

  Sink sink_;
  std::exception_ptr error_;
  std::vector<spng_text> chunks_;
  std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> file_{spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free};
};

/// The chunks of an 8-bit picture that follow its header.
void write_pixel_chunks(const Image& image, Sink sink) {
  constexpr size_t kMostBytes = 2'000'000'000;  // stb counts in int
  if (image.sample_count() > kMostBytes) {
    throw bad_input(fmt::format("{} x {} pixels are over the limit of 2 GB for a PNG; write EXR", image.width,
                                image.height));
  }
  // Differences from the row above. Trying all five filters on each row takes longer than compressing it.
  [[maybe_unused]] static const int kFilter = stbi_write_force_png_filter = 2;
  int size = 0;
  const std::unique_ptr<unsigned char, decltype(&std::free)> file(
      stbi_write_png_to_mem(image.bytes.data(), 0, image.width, image.height, image.channels, &size),
      std::free);
  if (!file) throw std::bad_alloc();
  constexpr size_t kHeaderSize = 33;  // the signature and the IHDR chunk
  sink(std::string_view(reinterpret_cast<const char*>(file.get()), size).substr(kHeaderSize));
}

}  // namespace

void encode_png(const Image& image, Sink sink, std::optional<Interval> range,
                std::map<std::string, std::string> texts) {
  if (range) record_range(*range, texts);
  SpngWriter writer(image, texts, sink);
  if (image.type == SampleType::kUint16) return writer.write_whole(image.samples<uint16_t>());
  writer.write_head();
  write_pixel_chunks(image, sink);
}

}  // namespace fieldbake
