// Generalised winding numbers (Jacobson, Kavan and Sorkine-Hornung 2013): the solid angle that a mesh covers,
// as a share of the sphere. It is 1 inside a closed mesh and 0 outside, and changes smoothly across a hole.
#pragma once

#include "core/bvh.h"

namespace fieldbake {

/// Far groups of triangles count as one dipole (Barill, Dickson, Schmidt, Levin and Jacobson 2018). For a
/// mesh of unit size.
struct WindingTree {
  struct Node {
    Vec3 centre, area;  ///< the area is a vector, along the mean normal
    double radius2;
    uint32_t first, count;  ///< as in Bvh, but among `triangles`
  };

  std::vector<Node> nodes;
  std::vector<std::array<Vec3, 3>> triangles;
  Box bounds;  ///< nothing outside them is enclosed
  /// For terrain, the sign of the number beneath it: 1 if it faces up, and -1 if down. Else 0.
  int ground_sign = 0;

  WindingTree() = default;
  WindingTree(const Bvh& bvh, std::span<const std::array<Vec3, 3>> corners);
};

/// For points within `bounds`: whether the winding number is over a half in size, or for terrain whether it
/// has the `ground_sign`. Points that lie near the ones before them are the quickest.
std::vector<bool> are_enclosed(const WindingTree& tree, std::span<const Vec3> points);

}  // namespace fieldbake
