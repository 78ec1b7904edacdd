// A model file's triangles and materials, from OBJ with MTL, glTF or GLB.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/callables.h"
#include "core/color.h"
#include "formats/image/image.h"
#include "formats/memory_limit.h"

namespace fieldbake {

/// What a texture shows outside 0..1.
enum class Wrap { kRepeat, kClamp, kMirror };

struct ModelMaterial {
  Color color{0.8};  ///< multiplies the texture
  double metallic = 0, roughness = 0.5;
  Color emission;
  bool is_diffuse = true;                ///< Lambert: `metallic` and `roughness` do not apply
  std::shared_ptr<const Image> texture;  ///< base colour, if any; sRGB unless the image is linear
  std::array<Wrap, 2> wrap{};            ///< along U and V
};

using Corners = std::array<uint32_t, 3>;

/// Every index is in range, every number is finite, and there is at least one triangle.
struct Model {
  std::vector<std::array<float, 3>> positions;  ///< with the file's node transforms applied
  std::vector<Corners> triangles;  ///< anticlockwise from outside; no two corners are at one point

  std::vector<std::array<float, 3>> normals;  ///< may be empty; of unit length, or zero where none is given
  std::vector<std::array<float, 2>> uvs;  ///< may be empty; (0, 0) is an image's top left, and V runs down
  /// For each triangle, where its normals and UVs are; empty if they are numbered as the positions are.
  std::vector<Corners> normal_corners, uv_corners;

  std::vector<ModelMaterial> materials{1};   ///< the first is for faces that name none
  std::vector<uint32_t> triangle_materials;  ///< one for each triangle
  std::vector<std::string> warnings;

  const Corners& normals_of(size_t triangle) const {
    return (normal_corners.empty() ? triangles : normal_corners)[triangle];
  }
  const Corners& uvs_of(size_t triangle) const {
    return (uv_corners.empty() ? triangles : uv_corners)[triangle];
  }
};

/// Returns a file's bytes, or throws Error.
using FileReader = FunctionRef<std::string(const std::filesystem::path&)>;

/// The extension picks the format. The model and all that it pulls in are read through `read`, which is also
/// asked for files that turn out to be missing. Throws bad_input, naming the file, if it cannot be used.
Model decode_model(const std::filesystem::path& path, FileReader read, MemoryLimit memory = {});

}  // namespace fieldbake
