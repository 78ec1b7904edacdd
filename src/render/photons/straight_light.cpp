// The light that reaches a detector's cells without bending.
#include "render/kernel.h"
#include "render/photons/detector.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
#include "render/kernel.inl"

namespace {

HWY_NOINLINE void add_light(const World& world, const DetectorPlane& plane, const TwoFloat3& point,
                            const LightSample& light, bool is_sun, const Where& lanes, Colors& sum) {
  // Rays start just off the plane, on the light's side, so that a surface in it casts no shadow.
  const Floats cosine = light.direction[plane.axis];
  const Floats lift = with_sign_of(cosine, float(1e-5 * largest(plane.bounds.size())));
  const Rays rays{point + Floats3{0.0F, plane.axis == 1 ? lift : 0.0F, plane.axis == 2 ? lift : 0.0F},
                  light.direction, light.distance};
  const Floats share =
      visibility(world, rays, is_sun, Jitter::fixed(), nowhere(), lanes & (largest(light.weight) > 0));
  sum += zero_unless(share > 0, light.weight * (share * abs(cosine)));
}

}  // namespace

void measure_row(const World& world, const DetectorPlane& plane, int row, Grid& grid) {
  const int side = world.lights.has_sizes ? 8 : 4, width = grid.layout.size[0];
  const Vec3 cell = grid.layout.cell_size();
  for (int first = 0; first < width; first += Floats::kCount) {
    const Where lanes = within(first, width);
    const Bits seed = hash(hash(Bits(uint32_t(row))) + bit_cast<uint32_t>(Ints::counting(first)));
    Colors sum = Colors::zero();
    for (int sample = 0; sample < side * side; ++sample) {
      const int across = sample % side, down = sample / side;
      Vec3 start = plane.bounds.min;
      start[3 - plane.axis] += (row + (down + 0.5) / side) * cell.y;
      const Floats x =
          (Floats::counting(float(first)) + (float(across) + 0.5F) / float(side)) * float(cell.x);
      const TwoFloat3 point = splat(SplitPoint::of(start)) + Floats3{x, 0.0F, 0.0F};
      const Sample2 on_light = Sampler(seed, uint32_t(sample), side * side, 0).square(Use::kLamp);
      for (const SunRecord& sun : world.lights.suns)
        add_light(world, plane, point, Sun{sun}.sample(point, on_light), true, lanes, sum);
      for (int lamp = 0; lamp < int(world.lights.lamps.size()); ++lamp)
        add_light(world, plane, point, Lamps(world.lights, lamp).sample(point, on_light), false, lanes, sum);
    }
    const Spilled3 mean(min(sum * (1 / float(side * side)), Colors::all(kEndless)));
    for_each_lane(lanes,
                  [&](int lane) HWY_ATTR { std::ranges::copy(mean[lane], grid.at(first + lane, row)); });
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

void measure_straight_light(const World& world, const DetectorPlane& plane, Grid& grid, Progress progress) {
  parallel_for(grid.layout.size[1], 1, progress, [&](size_t row, size_t) {
    FIELDBAKE_DISPATCH(measure_row)(world, plane, int(row), grid);
  });
}

}  // namespace fieldbake
#endif
