// A tree over many lights, which picks one in proportion to how much it may give a point or a ray
// (Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting", 2018).
#pragma once

#include <span>
#include <vector>

#include "core/narrow.h"

namespace fieldbake {

struct LightBounds {
  Box box;
  double intensity;  ///< its most for each steradian, as a luminance
  Vec3 axis{0, 1, 0};
  double spread = kPi;  ///< it sends no light further from `axis` than this many radians
};

/// A branch over the lights from `first` up to `last`, in the tree's order, parts them at `split`. Its lower
/// child comes right after it, and its upper one `split - first` places on; a single light has no node.
struct LightNode {
  Quad lower_ball, upper_ball;
  Quad lower_cone, upper_cone;  ///< the axis, and the cosine of a spread; negative if that is over 90 degrees
  struct Shares {
    float lower, upper;  ///< of the branch's intensity
    float split, unused;
  } shares;
};

class LightTree {
 public:
  /// Places are counted in floats.
  static constexpr size_t kMostLights = size_t{1} << 21;

  LightTree() = default;
  explicit LightTree(std::span<const LightBounds> lights);

  size_t size() const { return lights_.size(); }
  bool has_cones() const { return has_cones_; }
  const LightNode* nodes() const { return nodes_.data(); }
  /// The light at each place in the tree's order, and the place of each light.
  const int32_t* lights() const { return lights_.data(); }
  const int32_t* places() const { return places_.data(); }

 private:
  LightBounds build(std::span<const LightBounds> lights, size_t first, size_t last);

  std::vector<LightNode> nodes_;
  std::vector<int32_t> lights_, places_;
  bool has_cones_ = false;
};

}  // namespace fieldbake
