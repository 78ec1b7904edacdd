#include "solve/advection.h"

#include "core/parallel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using solve::Domain, solve::Order, solve::Velocity;
using Paths = solve::Advection::Paths;
namespace flag = solve::flag;

#include "solve/flags.inl"
#include "solve/interpolation.inl"

/// Less than this of a carried value is none, which keeps it from fading into denormal numbers.
constexpr float kLeastValue = 1e-12F;

template <class Arrays>
auto pointers_to(Arrays& arrays) {
  return std::array{arrays[0].data(), arrays[1].data(), arrays[2].data()};
}

template <int kAxes>
void trace_midpoints(Paths& paths, const Velocity& centres, float step) {
  for_each_run<kAxes>(paths.grid, [step, reach = Reach(paths.grid), velocity = pointers_to(centres),
                                   back = pointers_to(paths.back), forth = pointers_to(paths.forth),
                                   order = paths.order](const Run<kAxes>& run) HWY_ATTR {
    Point<kAxes> half_way;
    HWY_UNROLL(3)
    for (int axis = 0; axis < kAxes; ++axis)
      half_way[axis] = Floats::load(velocity[axis] + run.at) * (-step / 2);
    const Lookup<kAxes> midpoint(run, half_way, reach);
    HWY_UNROLL(3)
    for (int axis = 0; axis < kAxes; ++axis) {
      const Floats behind = midpoint.sample(velocity[axis]) * -step;
      run.store(behind, back[axis]);
      // The parabola through the cell and the point behind it goes on to here.
      if (order == Order::kSecond) run.store(behind - half_way[axis] * 4.0F, forth[axis]);
    }
  });
}

/// The mean of the paths of a cell and the one `before` it in the array.
template <int kAxes>
HWY_INLINE Point<kAxes> path_of(const std::array<float*, 3>& paths, int at, int before) {
  Point<kAxes> path;
  HWY_UNROLL(3)
  for (int axis = 0; axis < kAxes; ++axis) {
    path[axis] = (Floats::load(paths[axis] + at) + Floats::load(paths[axis] + at - before)) * 0.5F;
  }
  return path;
}

template <int kAxes>
void guess(Paths& paths, const float* values, int before, const Reach& reach) {
  for_each_run<kAxes>(paths.grid, [values, before, reach, back = pointers_to(paths.back), order = paths.order,
                                   guess = paths.guess.data(), least = paths.least.data(),
                                   most = paths.most.data()](const Run<kAxes>& run) HWY_ATTR {
    const Lookup<kAxes> origin(run, path_of<kAxes>(back, run.at, before), reach);
    const Corners<kAxes> corners = origin.corners(values);
    run.store(origin.blend(corners), guess);
    if (order == Order::kFirst) return;
    Floats low = corners[0], high = low;
    HWY_UNROLL(7)
    for (size_t n = 1; n < corners.size(); ++n) {
      low = min(low, corners[n]);
      high = max(high, corners[n]);
    }
    low.store(least + run.at);
    high.store(most + run.at);
  });
}

/// Carries the guess back again. Half of what that misses `values` by is the error of one trip.
template <int kAxes>
void compensate(Paths& paths, const Domain& domain, const float* values, int before) {
  for_each_run<kAxes>(
      paths.grid, [values, before, reach = Reach(paths.grid), forth = pointers_to(paths.forth),
                   guess = paths.guess.data(), out = paths.compensated.data(),
                   flags = domain.flags.data()](const Run<kAxes>& run) HWY_ATTR {
        const Lookup<kAxes> goal(run, path_of<kAxes>(forth, run.at, before), reach);
        const Floats own = Floats::load(values + run.at), error = (goal.sample(guess) - own) * 0.5F;
        run.store(own - zero_unless(!Flags(flags + run.at).has(flag::kNearWall), error), out);
      });
}

template <int kAxes>
void finish(Paths& paths, const Domain& domain, float* values, int before, const Reach& reach, float kept) {
  for_each_run<kAxes>(
      paths.grid,
      [values, before, kept, reach, back = pointers_to(paths.back), order = paths.order,
       guess = paths.guess.data(), compensated = paths.compensated.data(), least = paths.least.data(),
       most = paths.most.data(), all_flags = domain.flags.data()](const Run<kAxes>& run) HWY_ATTR {
        const Flags flags(all_flags + run.at);
        Floats value = Floats::load(guess + run.at);
        if (order == Order::kSecond) {
          const Floats low = Floats::load(least + run.at), high = Floats::load(most + run.at);
          const Mask<float> may_gain = run.is_inside & (low < high) & !flags.has(flag::kNearWall);
          if (any(may_gain)) {
            const Floats better =
                Lookup<kAxes>(run, path_of<kAxes>(back, run.at, before), reach).sample(compensated);
            value = select(may_gain & (better >= low) & (better <= high), better, value);
          }
        }
        if (before == 0)
          value = zero_unless(flags.has(flag::kFluid) & (abs(value) > kLeastValue), value * kept);
        run.store(value, values);
      });
}

void trace_paths(Paths& paths, const Velocity& centres, float step) {
  (paths.grid.dimensions == 3 ? trace_midpoints<3> : trace_midpoints<2>)(paths, centres, step);
}

/// `before` is 0 for values at the centres, and the axis's stride for those on faces.
void advect_along(Paths& paths, const Domain& domain, float* values, int before, const Reach& reach,
                  float kept) {
  const bool is_3d = paths.grid.dimensions == 3;
  (is_3d ? guess<3> : guess<2>)(paths, values, before, reach);
  if (paths.order == Order::kSecond) (is_3d ? compensate<3> : compensate<2>)(paths, domain, values, before);
  // The working arrays hold nothing for the faces of the high borders.
  (is_3d ? finish<3> : finish<2>)(paths, domain, values, before, before == 0 ? reach : Reach(paths.grid),
                                  kept);
}

void advect_faces(Paths& paths, const Domain& domain, Velocity& velocity) {
  for (int axis = 0; axis < paths.grid.dimensions; ++axis) {
    Reach reach(paths.grid);
    ++reach.last[axis];
    advect_along(paths, domain, velocity[axis].data(), paths.grid.stride[axis], reach, 1);
  }
}

void advect_centres(Paths& paths, const Domain& domain, float* values, float kept) {
  // The ghost cells hold 0, and are read only where something can come in.
  Reach reach(paths.grid);
  for (int axis = 0; axis < paths.grid.dimensions; ++axis) {
    if (domain.has_passage[axis][0]) --reach.first[axis];
    if (domain.has_passage[axis][1]) ++reach.last[axis];
  }
  advect_along(paths, domain, values, 0, reach, kept);
}

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake::solve {

Advection::Advection(const MacGrid& grid, Order order)
    : paths_{.grid = grid, .order = order, .back = grid.at_rest(), .guess = grid.zeros()} {
  if (order == Order::kFirst) return;
  paths_.forth = grid.at_rest();
  paths_.least = paths_.most = paths_.compensated = grid.zeros();
}

void Advection::trace(const Velocity& centres, float step) {
  FIELDBAKE_DISPATCH(trace_paths)(paths_, centres, step);
}

void Advection::advect(const Domain& domain, Velocity& velocity) {
  FIELDBAKE_DISPATCH(advect_faces)(paths_, domain, velocity);
}

void Advection::advect(const Domain& domain, Vector& values, float kept) {
  FIELDBAKE_DISPATCH(advect_centres)(paths_, domain, values.data(), kept);
}

}  // namespace fieldbake::solve
#endif
