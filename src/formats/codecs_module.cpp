// The module that links Draco, meshoptimizer and libwebp.
#include <draco/compression/decode.h>
#include <meshoptimizer.h>
#include <webp/decode.h>

#include "formats/codecs.h"

namespace fieldbake {
namespace {

const uint8_t* unsigned_data(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

std::optional<DracoMesh> decode_draco(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::Mesh mesh;
  if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok()) return {};

  DracoMesh result;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) result.indices.push_back(corner.value());
  }
  for (int i = 0; i < mesh.num_attributes(); ++i) {
    draco::PointAttribute& source = *mesh.attribute(i);
    source.set_normalized(false);
    auto& [width, numbers] = result.attributes[int(source.unique_id())];
    width = source.num_components();
    numbers.resize(size_t{mesh.num_points()} * width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
      if (!source.ConvertValue(source.mapped_index(point), numbers.data() + size_t{point.value()} * width))
        return {};
    }
  }
  return result;
}

bool undo_filter(const MeshoptStream& stream, uint8_t* out) {
  const auto& [bytes, count, stride, mode, filter] = stream;
  if (filter == "OCTAHEDRAL" && stride <= 8) {
    meshopt_decodeFilterOct(out, count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(out, count, stride);
  } else if (filter == "EXPONENTIAL") {
    meshopt_decodeFilterExp(out, count, stride);
  } else {
    return filter.empty() || filter == "NONE";
  }
  return true;
}

/// The library only asserts what it needs of the counts and strides.
bool decode_meshopt(const MeshoptStream& stream, uint8_t* out) {
  const auto& [bytes, count, stride, mode, filter] = stream;
  const auto run = [&](int (*decode)(void*, size_t, size_t, const unsigned char*, size_t)) {
    return decode(out, stream.count, stream.stride, unsigned_data(stream.bytes), stream.bytes.size()) == 0;
  };
  if (mode == "ATTRIBUTES")
    return stride > 0 && stride <= 256 && stride % 4 == 0 && run(meshopt_decodeVertexBuffer) &&
           undo_filter(stream, out);
  if (stride != 2 && stride != 4) return false;
  if (mode == "TRIANGLES") return count % 3 == 0 && run(meshopt_decodeIndexBuffer);
  return mode == "INDICES" && run(meshopt_decodeIndexSequence);
}

std::optional<WebpHeader> read_webp_header(std::string_view bytes) {
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(unsigned_data(bytes), bytes.size(), &features) != VP8_STATUS_OK) return {};
  return WebpHeader{features.width, features.height, features.has_alpha != 0 ? 4 : 3};
}

bool decode_webp(std::string_view bytes, const WebpHeader& header, std::span<uint8_t> out) {
  const auto decode = header.channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  return decode(unsigned_data(bytes), bytes.size(), out.data(), out.size(), header.width * header.channels) !=
         nullptr;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Codecs fieldbake_codecs_module{decode_draco, decode_meshopt,
                                                                               read_webp_header, decode_webp};

}  // namespace fieldbake
