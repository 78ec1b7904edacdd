// The boundary of the module that links Draco, meshoptimizer and libwebp. It calls nothing in the program.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace fieldbake {

struct DracoMesh {
  struct Attribute {
    int width = 0;
    std::vector<float> numbers;  ///< `width` for each vertex; integers keep their values
  };

  std::vector<uint32_t> indices;
  std::map<int, Attribute> attributes;  ///< by their unique ids
};

/// As EXT_meshopt_compression describes one.
struct MeshoptStream {
  std::string_view bytes;
  size_t count = 0, stride = 0;
  std::string mode, filter;
};

struct WebpHeader {
  int width = 0, height = 0, channels = 0;
};

/// Each gives nothing, or false, for bytes that it cannot decode.
struct Codecs {
  std::optional<DracoMesh> (*decode_draco)(std::string_view bytes);
  /// `out` has room for `count` times `stride` bytes.
  bool (*decode_meshopt)(const MeshoptStream& stream, uint8_t* out);
  std::optional<WebpHeader> (*read_webp_header)(std::string_view bytes);
  bool (*decode_webp)(std::string_view bytes, const WebpHeader& header, std::span<uint8_t> out);
};

/// Loads the module on first use. Throws a failure if it is not installed.
const Codecs& codecs();

}  // namespace fieldbake
