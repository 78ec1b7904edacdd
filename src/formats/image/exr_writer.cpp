#include "formats/image/exr_writer.h"

#include <zlib.h>

#include <algorithm>
#include <memory>

#include "core/buffer.h"
#include "core/error.h"
#include "core/parallel.h"
#include "formats/half.h"
#include "formats/image/deflate.h"
#include "formats/image/exr_windowed.h"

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

int type_of(Compression compression) {
  if (compression == Compression::kZip) return TINYEXR_COMPRESSIONTYPE_ZIP;
  return compression == Compression::kPiz ? TINYEXR_COMPRESSIONTYPE_PIZ : TINYEXR_COMPRESSIONTYPE_NONE;
}

/// The channel's samples side by side, as the file is to have them. TinyEXR's own halves round ties up.
Buffer<uint8_t> plane_of(const ExrChannel& channel, size_t pixels) {
  constexpr size_t kRun = 4096;
  const bool is_half = channel.precision == Precision::kHalf;
  Buffer<uint8_t> plane(pixels * (is_half ? sizeof(uint16_t) : sizeof(float)));
  parallel_for(pixels, kRun, [&](size_t begin, size_t end) {
    std::array<float, kRun> run;
    float* floats = is_half ? run.data() : reinterpret_cast<float*>(plane.data()) + begin;
    for (size_t i = begin; i < end; ++i) floats[i - begin] = channel.first[i * channel.stride];
    if (is_half) halves_from_floats({floats, end - begin}, reinterpret_cast<uint16_t*>(plane.data()) + begin);
  });
  return plane;
}

}  // namespace

void encode_exr(int width, int height, std::vector<ExrChannel> channels, Compression compression, Sink sink,
                std::map<std::string, std::string> texts, ExrFraming framing) {
  std::ranges::sort(channels, {}, &ExrChannel::name);
  std::vector<ExrPlane> planes;
  planes.reserve(channels.size());
  for (const ExrChannel& channel : channels)
    planes.push_back({&channel, plane_of(channel, size_t(width) * height)});
  if (framing.display && *framing.display != Rect{0, 0, width, height})
    return encode_windowed_exr(width, height, planes, compression, sink, texts, framing);

  EXRHeader header;
  InitEXRHeader(&header);
  std::vector<EXRChannelInfo> infos;
  std::vector<int> types;
  std::vector<unsigned char*> samples;
  for (auto& [channel, plane] : planes) {
    channel->name.copy(infos.emplace_back().name, sizeof(EXRChannelInfo::name) - 1);
    if (channel->name.size() > 31) header.long_name = 1;
    types.push_back(channel->precision == Precision::kHalf ? TINYEXR_PIXELTYPE_HALF
                                                           : TINYEXR_PIXELTYPE_FLOAT);
    samples.push_back(plane.data());
  }
  std::vector<EXRAttribute> attributes;
  for (auto& entry : texts) {
    std::string& text = entry.second;
    attributes.push_back(
        {.type = "string", .value = reinterpret_cast<unsigned char*>(text.data()), .size = int(text.size())});
    entry.first.copy(attributes.back().name, sizeof(EXRAttribute::name) - 1);
  }
  if (framing.chromaticities) {
    attributes.push_back({.name = "chromaticities",
                          .type = "chromaticities",
                          .value = reinterpret_cast<unsigned char*>(framing.chromaticities->data()),
                          .size = sizeof(Chromaticities)});
  }
  header.compression_type = type_of(compression);
  header.num_channels = int(channels.size());
  header.channels = infos.data();
  header.pixel_types = header.requested_pixel_types = types.data();
  header.num_custom_attributes = int(attributes.size());
  header.custom_attributes = attributes.data();

  const EXRImage image{
      .images = samples.data(), .width = width, .height = height, .num_channels = header.num_channels};
  unsigned char* memory = nullptr;
  const size_t size = SaveEXRImageToMemory(&image, &header, &memory, nullptr);
  const std::unique_ptr<unsigned char, decltype(&std::free)> file(memory, std::free);
  if (size == 0) throw failure("cannot encode the EXR file");
  sink({reinterpret_cast<const char*>(file.get()), size});
}

}  // namespace fieldbake
