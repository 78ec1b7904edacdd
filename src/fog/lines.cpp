#include "fog/lines.h"

#include "fog/haze.h"

#define FIELDBAKE_KERNEL "fog/lines.cpp"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {

/// The two cells on either side along one axis, as offsets into the values.
struct Neighbours {
  Ints low, high;
  Floats share;

  HWY_INLINE Neighbours(Floats x, int count, int stride) {
    const Floats inside = clamp(x, 0.0F, float(count - 1));
    const Ints cell = min(to_ints(inside), count - 1);
    low = cell * stride;
    high = min(cell + 1, count - 1) * stride;
    share = inside - to_floats(cell);
  }
  HWY_INLINE Floats blend(Floats at_low, Floats at_high) const { return at_low + (at_high - at_low) * share; }
};

void sample_line(const Grid& grid, const Vec3& first, const Vec3& step, int count, float* values) {
  const auto [nx, ny, nz] = grid.layout.size;
  const float* cells = grid.values.data();
  for (int i = 0; i < count; i += Floats::kCount) {
    const Floats t = Floats::counting(0) + float(i);
    const Neighbours x(float(first.x) + t * float(step.x), nx, 1),
        y(float(first.y) + t * float(step.y), ny, nx);
    const Neighbours z(float(first.z) + t * float(step.z), nz, nx * ny);
    const auto row = [&](Ints start) HWY_ATTR {
      return x.blend(gather(cells, start + x.low), gather(cells, start + x.high));
    };
    const auto slice = [&](Ints start) HWY_ATTR { return y.blend(row(start + y.low), row(start + y.high)); };
    max(z.blend(slice(z.low), slice(z.high)), 0.0F).store(values + i);
  }
}

HWY_INLINE Doubles haze_depth(Doubles sigma, Doubles slope, Doubles distance) {
  return min(sigma * distance * mean_decay(max(slope * distance, -2 * Haze::kSteepest)), 1e6);
}

/// -ln(1 - x) / x.
HWY_INLINE Doubles log_ratio(Doubles x) { return select(abs(x) > 1e-4, -log(1 - x) / x, 1 + 0.5 * x); }

void haze_line(double sigma, double slope, const double* distances, int count, double* depths,
               double* opacity) {
  for (int i = 0; i < count; i += Doubles::kCount) {
    const Doubles distance = Doubles::load(distances + i), depth = haze_depth(sigma, slope, distance);
    depth.store(depths + i);
    (depth * mean_decay(depth)).store(opacity + i);
  }
}

void resolve_haze(double density, int count, bool with_points, HazeRays& rays) {
  for (int i = 0; i < count; i += Doubles::kCount) {
    const Doubles sigma = density * exp(min(Doubles::load(&rays.exponent[i]), Haze::kSteepest));
    const Doubles slope = Doubles::load(&rays.slope[i]), length = Doubles::load(&rays.length[i]);
    const Doubles depth = haze_depth(sigma, slope, length), transmittance = exp(-depth);
    const Doubles opacity = select(depth > 1e-4, 1 - transmittance, depth * (1 - 0.5 * depth));
    transmittance.store(&rays.transmittance[i]);
    opacity.store(&rays.opacity[i]);
    if (!with_points) continue;
    const Doubles lost = opacity * Doubles::load(&rays.share[i]), if_even = lost * log_ratio(lost) / sigma;
    clamp(if_even * log_ratio(if_even * slope), 0.0, length).store(&rays.point[i]);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

void sample_line(const Grid& grid, Vec3 first, Vec3 step, int count, float* values) {
  FIELDBAKE_DISPATCH(sample_line)(grid, first, step, count, values);
}

void haze_line(double sigma, double slope, const double* distances, int count, double* depths,
               double* opacity) {
  FIELDBAKE_DISPATCH(haze_line)(sigma, slope, distances, count, depths, opacity);
}

void resolve_haze(double density, int count, bool with_points, HazeRays& rays) {
  FIELDBAKE_DISPATCH(resolve_haze)(density, count, with_points, rays);
}

}  // namespace fieldbake
#endif
