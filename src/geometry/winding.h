// Generalised winding numbers (Jacobson, Kavan and Sorkine-Hornung 2013): the solid angle that a mesh covers,
// as a share of the sphere. It is 1 inside a closed mesh and 0 outside, and changes smoothly across a hole.
#pragma once

#include "core/bvh.h"

namespace fieldbake {

/// Far groups of triangles count as one dipole (Barill, Dickson, Schmidt, Levin and Jacobson 2018).
struct WindingTree {
  struct Node {
    Vec3 centre, area;  ///< the area is a vector, along the mean normal
    double radius2;
    uint32_t first, count;  ///< as in Bvh, but among `triangles`
  };

  std::vector<Node> nodes;
  std::vector<std::array<Vec3, 3>> triangles;

  WindingTree() = default;
  WindingTree(const Bvh& bvh, std::span<const std::array<Vec3, 3>> corners);
};

/// Whether the winding number of each point is over a half in size. Points that lie near the ones before them
/// are the quickest.
std::vector<bool> are_enclosed(const WindingTree& tree, std::span<const Vec3> points);

}  // namespace fieldbake
