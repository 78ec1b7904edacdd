#include "bake/flow/viscosity.h"

#include <numeric>

#include "core/parallel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

#include "solve/loops.inl"

/// One stage, for the component along `axis`. `out` holds the stage before `u`, and is replaced.
void diffuse_once(const solve::MacGrid& grid, int axis, const float* at_centres, const float* at_faces,
                  float momentum, const float* u, float* out) {
  const int aside = (axis + 1) % grid.dimensions, third = (axis + 2) % 3;
  const std::array strides{grid.stride[axis], grid.stride[aside], grid.stride[third]};
  const std::array weights{grid.weight(axis), grid.weight(aside) / 2, grid.weight(third) / 2};
  for_each_vector<float>(grid.begin, grid.end, [=, is_flat = grid.dimensions == 2](size_t at) HWY_ATTR {
    const Floats own = Floats::load(u + at), viscosity = Floats::load(at_faces + at);
    const auto through_cell = [&](size_t cell, size_t other) HWY_ATTR {
      return Floats::load(at_centres + cell) * (Floats::load(u + other) - own);
    };
    const auto from_beside = [&](size_t other) HWY_ATTR {
      const Floats theirs = Floats::load(at_faces + other);
      return zero_unless(theirs > 0.0F, (viscosity + theirs) * (Floats::load(u + other) - own));
    };
    Floats gain =
        (through_cell(at - strides[0], at - strides[0]) + through_cell(at, at + strides[0])) * weights[0];
    gain += (from_beside(at - strides[1]) + from_beside(at + strides[1])) * weights[1];
    if (!is_flat) gain += (from_beside(at - strides[2]) + from_beside(at + strides[2])) * weights[2];
    gain += (gain + own - Floats::load(out + at)) * momentum;
    (own + zero_unless(viscosity > 0.0F, gain)).store(out + at);
  });
}

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake::fluid {
namespace {

/// How many of Euler's stable steps that many stages cover.
float euler_steps_in(int stages) { return float(stages) * float(stages + 1) / 2; }

}  // namespace

Viscosity::Viscosity(const Domain& domain, Vector viscosity, float step)
    : grid_(domain.grid),
      at_centres_(std::move(viscosity)),
      at_faces_(grid_.at_rest()),
      scratch_(grid_.zeros()) {
  // A face must keep a share of its own value, of which it gives up twice these weights.
  constexpr float kMargin = 1.1F;
  const float weights = grid_.weight(0) + grid_.weight(1) + (grid_.dimensions == 3 ? grid_.weight(2) : 0);
  const float euler_steps = std::ranges::max(at_centres_) * step * 2 * weights * kMargin;
  while (euler_steps_in(stages_) < euler_steps) ++stages_;
  for (float& value : at_centres_) value *= step / euler_steps_in(stages_);
  grid_.for_each_cell([&](Cell, int at) {
    for (int axis = 0; axis < grid_.dimensions; ++axis) {
      const int before = at - grid_.stride[axis];
      if (!domain.is_open(axis, at) || !domain.is_fluid(at) || !domain.is_fluid(before)) continue;
      at_faces_[axis][at] = (at_centres_[at] + at_centres_[before]) / 2;
    }
  });
}

void Viscosity::diffuse(Velocity& velocity) {
  const auto stage = FIELDBAKE_DISPATCH(diffuse_once);
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    for (int n = 0; n < stages_; ++n) {
      stage(grid_, axis, at_centres_.data(), at_faces_[axis].data(), float(n) / float(n + 1),
            velocity[axis].data(), scratch_.data());
      velocity[axis].swap(scratch_);
    }
  }
}

}  // namespace fieldbake::fluid
#endif
