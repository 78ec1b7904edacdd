// What the triangles that rays have hit carry.

/// A value at each corner of each lane's triangle.
using CornerValues = std::array<Floats3, 3>;

/// Up to three components, from `kFirst` on.
template <size_t kFirst = 0, size_t kSize>
HWY_INLINE CornerValues gather_corners(const std::vector<std::array<float, kSize>>& values,
                                       const std::vector<Corners>& numbering, Ints triangles, Where lanes) {
  constexpr size_t kTaken = std::min<size_t>(kSize - kFirst, 3);
  const Spilled<int32_t> triangle(triangles);
  std::array<std::array<Spilled<float>, 3>, 3> corners{};
  for_each_lane(lanes, [&](int lane) HWY_ATTR {
    const Corners& indices = numbering[triangle[lane]];
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
#pragma GCC unroll 3
      for (size_t axis = 0; axis < kTaken; ++axis) corners[k][axis][lane] = values[indices[k]][kFirst + axis];
    }
  });
  const auto corner = [&](int k) HWY_ATTR {
    return Floats3{corners[k][0].lanes(), corners[k][1].lanes(), corners[k][2].lanes()};
  };
  return {corner(0), corner(1), corner(2)};
}

HWY_INLINE Floats3 blend(const CornerValues& values, const Hits& hits) {
  return values[0] + (values[1] - values[0]) * hits.u + (values[2] - values[0]) * hits.v;
}

/// In the coordinates of the mesh's tree.
HWY_INLINE CornerValues corners_of(const Mesh& mesh, const Hits& hits, Where lanes) {
  CornerValues corners =
      gather_corners(mesh.model().positions, mesh.model().triangles, hits.primitive.index, lanes);
  for (Floats3& corner : corners)
    corner = (corner - Floats3::splat(narrow(mesh.tree().centre()))) * float(mesh.tree().scale());
  return corners;
}

/// Each hit triangle's index among its file's materials.
HWY_INLINE Ints materials_at(const Mesh& mesh, const Hits& hits, Where lanes) {
  if (mesh.materials().size() == 1) return int32_t(mesh.materials().front());
  const Spilled<int32_t> triangle(hits.primitive.index);
  Spilled<int32_t> material(Ints(0));
  for_each_lane(lanes,
                [&](int lane) { material[lane] = int32_t(mesh.model().triangle_materials[triangle[lane]]); });
  return material.lanes();
}
