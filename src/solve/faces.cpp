#include "solve/faces.h"

#include <numeric>

#include "core/parallel.h"
#include "solve/kernels.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using solve::Domain, solve::MacGrid, solve::Velocity;

#include "solve/flags.inl"
#include "solve/loops.inl"

void stop_closed(const Domain& domain, int axis, float* faces) {
  for_each_vector<float>(
      domain.grid.begin, domain.grid.end,
      [flags = domain.flags.data(), open = solve::flag::low_open(axis), faces](size_t at)
          HWY_ATTR { zero_unless(Flags(flags + at).has(open), Floats::load(faces + at)).store(faces + at); });
}

void average_faces(const MacGrid& grid, int axis, const float* faces, float* centres) {
  for_each_vector<float>(
      grid.begin, grid.end, [stride = grid.stride[axis], faces, centres](size_t at) HWY_ATTR {
        ((Floats::load(faces + at) + Floats::load(faces + at + stride)) * 0.5F).store(centres + at);
      });
}

float largest_in_run(const Domain& domain, const Velocity& centres, size_t begin, size_t end) {
  constexpr float kUnbounded = std::numeric_limits<float>::infinity();
  Floats peak = 0.0F;
  for (int axis = 0; axis < domain.grid.dimensions; ++axis) {
    for (size_t at = begin; at < end; at += Floats::kCount) {
      const Floats speed = min(abs(Floats::load(&centres[axis][at])), kUnbounded);  // NaN too
      peak = max(peak, zero_unless(Flags(&domain.flags[at]).has(solve::flag::kFluid), speed));
    }
  }
  return hn::GetLane(hn::MaxOfLanes(Floats::Tag(), peak.raw));
}

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake::solve {

void stop_closed_faces(const Domain& domain, Velocity& velocity) {
  for (int axis = 0; axis < domain.grid.dimensions; ++axis) {
    FIELDBAKE_DISPATCH(stop_closed)(domain, axis, velocity[axis].data());
  }
}

void centres_from_faces(const MacGrid& grid, const Velocity& faces, Velocity& centres) {
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    FIELDBAKE_DISPATCH(average_faces)(grid, axis, faces[axis].data(), centres[axis].data());
  }
}

void add(Velocity& to, float scale, const Velocity& other) {
  for (int axis = 0; axis < 3; ++axis) kernels().combine(1, to[axis], scale, other[axis], to[axis]);
}

float peak_speed(const Domain& domain, const Velocity& centres) {
  constexpr size_t kRun = 16384;
  std::vector<float> peaks(domain.flags.size() / kRun + 1);
  parallel_for(domain.flags.size(), kRun, [&](size_t begin, size_t end) {
    peaks[begin / kRun] = FIELDBAKE_DISPATCH(largest_in_run)(domain, centres, begin, end);
  });
  return std::ranges::max(peaks);
}

}  // namespace fieldbake::solve
#endif
