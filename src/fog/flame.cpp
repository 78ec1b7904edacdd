#include "fog/flame.h"

#include <numeric>

#include "core/ray_kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "core/ray_kernel.inl"
#include "material/baked_color.inl"
#include "fog/volume.inl"
// clang-format on

/// Along x from `first`; the results need room for whole vectors.
void probe_flame(const Volume& volume, const Float3& first, float step, int count, float* densities,
                 float* radiances) {
  for (int i = 0; i < count; i += Floats::kCount) {
    const Floats3 p{first[0] + Floats::counting(float(i)) * step, first[1], first[2]};
    const Where is_within = volume.is_sphere ? length(p) < volume.half[0] : everywhere();
    zero_unless(is_within, density_at(volume, p)).store(densities + i);
    luminance(tint_at(volume.emission, p)).store(radiances + i);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {
namespace {

constexpr int kMostProbes = 64;  // along each axis

/// The first and one past the last of the slices that hold all but a faint fringe of the light.
std::pair<double, double> bright_part(std::span<const double> slices) {
  const double fringe = 0.003 * std::accumulate(slices.begin(), slices.end(), 0.0);
  size_t first = 0, last = slices.size();
  for (double sum = slices[first]; sum < fringe; sum += slices[first]) ++first;
  for (double sum = slices[last - 1]; sum < fringe; sum += slices[last - 1]) --last;
  return {double(first), double(last)};
}

}  // namespace

FlameBox find_flame(const Volume& volume) {
  if (!volume.glows()) return {};
  const Vec3 half = widen(volume.half);
  Vec3 counts;
  for (int axis = 0; axis < 3; ++axis)
    counts[axis] = std::clamp<double>(std::ceil(2 * half[axis] * volume.steps_a_unit[axis]), 8, kMostProbes);
  const Vec3 cell = half * 2 / counts;

  std::array<std::array<double, kMostProbes>, 3> slices{};
  std::array<float, kMostProbes> densities{}, radiances{};
  double power = 0, brightest = 0;
  for (int k = 0; k < counts.z; ++k) {
    for (int j = 0; j < counts.y; ++j) {
      FIELDBAKE_DISPATCH(probe_flame)
      (volume, narrow(Vec3{0.5, j + 0.5, k + 0.5} * cell - half), float(cell.x), int(counts.x),
       densities.data(), radiances.data());
      for (int i = 0; i < counts.x; ++i) {
        const double own = double(densities[i]) * radiances[i];
        for (double* sum : {&slices[0][i], &slices[1][j], &slices[2][k], &power}) *sum += own;
        if (own > 0) brightest = std::max<double>(brightest, radiances[i]);
      }
    }
  }
  if (!(power > 0)) return {};

  Box bright;
  for (int axis = 0; axis < 3; ++axis)
    std::tie(bright.min[axis], bright.max[axis]) = bright_part(slices[axis]);
  const Mat3 axes = volume.world_from_own * Mat3::diagonal(bright.size() * cell / 2);
  const Vec3 x = axes.column(0), y = axes.column(1), z = axes.column(2);
  const double cell_volume =
      8 * std::abs(dot(x, cross(y, z))) / (bright.size().x * bright.size().y * bright.size().z);
  // A thin flame shows all of its light, and a thick one only its outline.
  const double outline = length(cross(x, y)) + length(cross(y, z)) + length(cross(z, x));
  return {widen_split(volume.centre) + volume.world_from_own * (bright.centre() * cell - half), axes,
          std::min(power * cell_volume, brightest * outline)};
}

}  // namespace fieldbake
#endif
