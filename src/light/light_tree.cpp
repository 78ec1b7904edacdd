#include "light/light_tree.h"

#include <numeric>

#include "simd/maths.h"

namespace fieldbake {
namespace {

LightBounds merged(const LightBounds& a, const LightBounds& b) {
  LightBounds both{merge(a.box, b.box), a.intensity + b.intensity};
  const Vec3 axis = normalize(a.axis + b.axis);
  if (std::max(a.spread, b.spread) >= kPi || axis == Vec3{}) return both;
  both.axis = axis;
  both.spread = std::max(a.spread, b.spread) + maths::atan2(length(cross(axis, a.axis)), dot(axis, a.axis));
  return both;
}

Quad ball_of(const LightBounds& bounds) {
  const Vec3 centre = bounds.box.centre();
  return {narrow(centre), float(length(bounds.box.size()) * 0.50001 + 4e-7 * length(centre))};
}

Quad cone_of(const LightBounds& bounds) {
  const bool is_wide = bounds.spread > kPi / 2 + 1e-9;
  return {narrow(bounds.axis),
          is_wide ? -1 : float(std::max(maths::sin_cos_turns(bounds.spread / (2 * kPi)).cos - 1e-6, 0.0))};
}

}  // namespace

LightTree::LightTree(std::span<const LightBounds> lights) : lights_(lights.size()), places_(lights.size()) {
  if (lights.empty()) return;
  std::iota(lights_.begin(), lights_.end(), 0);
  nodes_.reserve(lights.size() - 1);
  has_cones_ = std::ranges::any_of(lights, [](const LightBounds& light) { return light.spread < kPi; });
  build(lights, 0, lights.size());
  for (size_t place = 0; place < lights_.size(); ++place) places_[lights_[place]] = int32_t(place);
}

LightBounds LightTree::build(std::span<const LightBounds> lights, size_t first, size_t last) {
  if (last - first == 1) return lights[lights_[first]];
  const std::span own = std::span(lights_).subspan(first, last - first);
  Box centres;
  for (const int32_t light : own) centres = merge(centres, lights[light].box.centre());
  const int axis = largest_axis(centres.size());
  const auto along = [&](int32_t light) { return std::pair(lights[light].box.centre()[axis], light); };

  // The middle of the space keeps clusters whole; the median keeps the tree shallow.
  size_t count =
      std::ranges::count_if(own, [&](int32_t light) { return along(light).first < centres.centre()[axis]; });
  if (8 * std::min(count, own.size() - count) < own.size()) count = own.size() / 2;
  std::ranges::nth_element(own, own.begin() + ptrdiff_t(count), {}, along);

  const size_t index = nodes_.size();
  nodes_.emplace_back();
  const LightBounds lower = build(lights, first, first + count), upper = build(lights, first + count, last);
  const auto share = [&](const LightBounds& part) {
    return float(std::max(part.intensity / (lower.intensity + upper.intensity), 1e-12));
  };
  nodes_[index] = {ball_of(lower),
                   ball_of(upper),
                   cone_of(lower),
                   cone_of(upper),
                   {share(lower), share(upper), float(first + count), 0}};
  return merged(lower, upper);
}

}  // namespace fieldbake
