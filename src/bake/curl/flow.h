// A constant wind that goes round obstacles.
//
// Many linear potentials have the same constant curl. Near an obstacle we take one that is small there, and
// subtract as much of it as the obstacle's ramp takes away. What is left on the surface has no curl, and the
// speed of the detour depends on the obstacle's size alone, not on where it stands.
#pragma once

#include "bake/curl/obstacles.h"

namespace fieldbake {

class Flow {
 public:
  Flow(Vec3 velocity, const Obstacles& obstacles, const GridLayout& layout);

  Vec3 velocity() const { return velocity_; }
  /// Of the constant wind alone; 0 in the middle of the bounds.
  Vec3 potential(Vec3 p) const { return open_.at(p); }
  /// What the obstacles in range add to that.
  Vec3 detour(Vec3 p, const Contacts& contacts) const;

 private:
  /// w x M (p - centre), whose curl is (trace M - M) w. It changes least along the axes where M is small.
  struct LinearPotential {
    Vec3 centre;
    Mat3 m;
    Vec3 w;

    static LinearPotential with_curl(Vec3 curl, Vec3 centre, const Mat3& m);
    Vec3 at(Vec3 p) const { return cross(w, m * (p - centre)); }
  };

  /// Obstacles that touch share a potential, or the difference would be forced through the gap between them.
  struct Cluster {
    LinearPotential potential;
    /// A floor is an endless plane that the wind already runs along. It needs no detour, and joins no
    /// cluster: what stands on it takes a potential that suits both, so that the wind can pass at its sides.
    bool is_floor = false;
    std::vector<size_t> stands_on;
  };

  Cluster gather(size_t first, const Obstacles& obstacles, const GridLayout& layout,
                 const std::vector<bool>& floors);
  LinearPotential smallest_potential(std::span<const size_t> members, std::span<const size_t> floors,
                                     const Obstacles& obstacles, const GridLayout& layout) const;

  Vec3 velocity_;
  LinearPotential open_;
  std::vector<Cluster> clusters_;
  std::vector<size_t> cluster_of_;
};

/// Whether the detours turn the wind back against itself, at any of a sample of the cells.
bool blows_backward(const Flow& flow, const Obstacles& obstacles, const GridLayout& layout);

}  // namespace fieldbake
