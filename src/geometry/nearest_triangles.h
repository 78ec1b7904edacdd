// Narrows a mesh down to the few triangles that may be nearest to each of many points.
#pragma once

#include "core/bvh.h"
#include "core/narrow.h"

namespace fieldbake {

/// In float, for a mesh that is centred and of unit size.
struct NearestTree {
  struct Node {
    Float3 min, max;
    uint32_t first;  ///< as in Bvh, but among `triangles`
    uint16_t count, axis;
  };

  /// In a frame of its own, with a corner at the origin, the next along x and the third at y >= 0.
  struct Triangle {
    Float3 origin;
    std::array<Float3, 3> axes;
    std::array<float, 3> lengths;  ///< of the base, and of the edges from its end and its start to the apex
    std::array<std::array<float, 2>, 2> slants;  ///< the unit directions of those two
    uint32_t number;                             ///< in the mesh
  };

  std::vector<Node> nodes;
  std::vector<Triangle> triangles;

  NearestTree() = default;
  NearestTree(const Bvh& bvh, std::span<const std::array<Vec3, 3>> corners);
};

struct Candidate {
  uint32_t point, triangle;
};

/// For each point, every triangle that is nearest or within float rounding of that. Which others are listed
/// depends on the CPU. Points that lie near the ones before them are the quickest.
std::vector<Candidate> nearest_candidates(const NearestTree& tree, std::span<const Vec3> points);

}  // namespace fieldbake
