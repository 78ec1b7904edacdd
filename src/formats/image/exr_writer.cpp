#include "formats/image/exr_writer.h"

#include <zlib.h>

#include <algorithm>
#include <memory>

#include "core/buffer.h"
#include "core/error.h"
#include "core/parallel.h"
#include "formats/bytes.h"
#include "formats/half.h"
#include "formats/image/deflate.h"

namespace {

int compress_quickly(Bytef* room, uLongf* size, const Bytef* bytes, uLong count) {
  *size = fieldbake::deflate_quickly({bytes, count}, {room, *size});
  return Z_OK;
}

}  // namespace

// TinyEXR takes any library with zlib's interface; libdeflate is several times faster than zlib itself.
#define compress compress_quickly
#define compressBound fieldbake::deflate_bound
#define TINYEXR_USE_MINIZ 0
#define TINYEXR_IMPLEMENTATION
#include <tinyexr.h>

namespace fieldbake {
namespace {

struct Codec {
  int type;
  int chunk_rows;
};

Codec codec_for(Compression compression) {
  if (compression == Compression::kZip) return {TINYEXR_COMPRESSIONTYPE_ZIP, 16};
  if (compression == Compression::kPiz) return {TINYEXR_COMPRESSIONTYPE_PIZ, 32};
  return {TINYEXR_COMPRESSIONTYPE_NONE, 1};
}

/// The parts of an EXR file with just one chunk. A chunk begins with the number of its first row.
struct Strip {
  std::string header;
  std::string chunk;
};

/// TinyEXR encodes a picture on one thread and holds several copies of it. So it is given a chunk's rows at
/// a time, as a picture of their own, and the chunks are joined.
class StripEncoder {
 public:
  StripEncoder(int width, std::vector<ExrChannel> channels, Codec codec,
               std::map<std::string, std::string> attributes)
      : width_(width), channels_(std::move(channels)), texts_(std::move(attributes)) {
    InitEXRHeader(&header_);
    std::ranges::sort(channels_, {}, &ExrChannel::name);
    for (const ExrChannel& channel : channels_) {
      channel.name.copy(infos_.emplace_back().name, sizeof(EXRChannelInfo::name) - 1);
      types_.push_back(channel.precision == Precision::kHalf ? TINYEXR_PIXELTYPE_HALF
                                                             : TINYEXR_PIXELTYPE_FLOAT);
      if (channel.name.size() > 31) header_.long_name = 1;
    }
    for (auto& [name, text] : texts_) {
      attributes_.push_back({.type = "string",
                             .value = reinterpret_cast<unsigned char*>(text.data()),
                             .size = int(text.size())});
      name.copy(attributes_.back().name, sizeof(EXRAttribute::name) - 1);
    }
    header_.compression_type = codec.type;
    header_.num_channels = int(channels_.size());
    header_.channels = infos_.data();
    header_.pixel_types = header_.requested_pixel_types = types_.data();
    header_.num_custom_attributes = int(attributes_.size());
    header_.custom_attributes = attributes_.data();
  }

  Strip encode(int first_row, int rows) const {
    const size_t pixels = size_t(width_) * rows;
    Buffer<float> planes(pixels * channels_.size()), floats(pixels);
    std::vector<unsigned char*> images;
    for (const ExrChannel& channel : channels_) {
      float* plane = &planes[images.size() * pixels];
      float* gathered = channel.precision == Precision::kHalf ? floats.data() : plane;
      const float* first = channel.first + size_t(first_row) * width_ * channel.stride;
      for (size_t i = 0; i < pixels; ++i) gathered[i] = first[i * channel.stride];
      if (gathered != plane) halves_from_floats(floats, reinterpret_cast<uint16_t*>(plane));
      images.push_back(reinterpret_cast<unsigned char*>(plane));
    }
    const EXRImage image{
        .images = images.data(), .width = width_, .height = rows, .num_channels = header_.num_channels};
    unsigned char* memory = nullptr;
    const size_t size = SaveEXRImageToMemory(&image, &header_, &memory, nullptr);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(memory, std::free);
    if (size == 0) throw failure("cannot encode the EXR file");

    const std::string_view file(reinterpret_cast<const char*>(memory), size);
    const size_t header_size = find_attribute(file, "") + 1;
    Strip strip{std::string(file.substr(0, header_size)),
                std::string(file.substr(header_size + sizeof(uint64_t)))};
    set_number_at<int32_t>(strip.chunk, 0, first_row);
    return strip;
  }

  /// Where the attribute's value starts; for "", where the header's closing zero is.
  static size_t find_attribute(std::string_view file, std::string_view wanted) {
    // After the magic number and the version come name, type, size and value, again and again.
    size_t at = 8;
    while (file[at] != '\0') {
      const std::string_view name(&file[at]);
      const size_t size_at = file.find('\0', at + name.size() + 1) + 1;
      if (name == wanted) return size_at + sizeof(int32_t);
      at = size_at + sizeof(int32_t) + number_at<int32_t>(file, size_at);
    }
    return at;
  }

 private:
  int width_;
  std::vector<ExrChannel> channels_;
  std::map<std::string, std::string> texts_;
  std::vector<EXRChannelInfo> infos_;
  std::vector<int> types_;
  std::vector<EXRAttribute> attributes_;
  EXRHeader header_;
};

/// Makes a strip's header that of the whole picture.
std::string with_height(std::string header, int height) {
  constexpr size_t kLastRow = 3 * sizeof(int32_t);
  for (const char* window : {"dataWindow", "displayWindow"}) {
    set_number_at<int32_t>(header, StripEncoder::find_attribute(header, window) + kLastRow, height - 1);
  }
  return header;
}

}  // namespace

void encode_exr(int width, int height, std::vector<ExrChannel> channels, Compression compression, Sink sink,
                const std::map<std::string, std::string>& attributes) {
  const Codec codec = codec_for(compression);
  const StripEncoder encoder(width, std::move(channels), codec, attributes);
  const size_t count = (height + codec.chunk_rows - 1) / codec.chunk_rows;
  const auto chunk = [&](size_t i) {
    const int first_row = int(i) * codec.chunk_rows;
    return encoder.encode(first_row, std::min(codec.chunk_rows, height - first_row)).chunk;
  };

  // The table of offsets comes first. Plain rows are all one size, so they need not wait in memory for it.
  const Strip first_row = encoder.encode(0, 1);
  std::vector<std::string> held(compression == Compression::kNone ? 0 : count);
  parallel_for(held.size(), 1 + 256 / width, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) held[i] = chunk(i);
  });
  std::vector<uint64_t> offsets(count, first_row.header.size() + count * sizeof(uint64_t));
  for (size_t i = 1; i < count; ++i) {
    offsets[i] = offsets[i - 1] + (held.empty() ? first_row.chunk : held[i - 1]).size();
  }
  sink(with_height(first_row.header, height));
  sink(bytes_of(offsets));
  for (size_t i = 0; i < count; ++i) sink(held.empty() ? chunk(i) : std::move(held[i]));
}

}  // namespace fieldbake
