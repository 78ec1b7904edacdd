// Triangles, and what their corners carry.
#pragma once

#include <cstdint>
#include <vector>

#include "core/narrow.h"

namespace fieldbake {

using Corners = std::array<uint32_t, 3>;
using Uv = std::array<float, 2>;  ///< (0, 0) is an image's top left, and V runs down

/// Every index is in range, and every number is finite.
struct Model {
  Vec3 origin;  ///< what the positions count from; not 0 only where floats would run out of digits
  std::vector<Float3> positions;
  std::vector<Corners> triangles;            ///< anticlockwise from outside; no two corners are at one point
  std::vector<uint32_t> triangle_materials;  ///< one for each triangle, among its file's

  std::vector<Float3> normals;  ///< may be empty; of unit length, or zero where none is given
  /// There may be none. Each set is as long as the first, and holds UVs as a material's textures take them.
  std::vector<std::vector<Uv>> uv_sets;
  /// For each triangle, where its normals and UVs are; empty if they are numbered as the positions are.
  std::vector<Corners> normal_corners, uv_corners;

  /// Each of these is empty, or has one for each position.
  std::vector<std::array<float, 4>> colors;  ///< linear, with alpha
  std::vector<Float3> tangents, bitangents;  ///< along a normal map's right and up; zero where none is given

  const std::vector<Corners>& normal_numbering() const {
    return normal_corners.empty() ? triangles : normal_corners;
  }
  const std::vector<Corners>& uv_numbering() const { return uv_corners.empty() ? triangles : uv_corners; }
};

}  // namespace fieldbake
