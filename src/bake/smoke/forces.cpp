#include "bake/smoke/forces.h"

#include <numeric>

#include "core/narrow.h"
#include "core/parallel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using fluid::Impulses, solve::Domain, solve::MacGrid, solve::Vector, solve::Velocity;

#include "solve/flags.inl"
#include "solve/loops.inl"

/// Confinement is at full strength from this density on, and leaves clear air alone.
constexpr float kFullDensity = 0.25F;

/// A vector for each cell, stored by component. In 2D there may be no third, which then reads as 0.
template <class Float>
struct Components {
  std::array<Float*, 3> arrays;

  template <class Arrays>
  explicit Components(Arrays& all)
      : arrays{all[0].data(), all[1].data(), all[2].empty() ? nullptr : all[2].data()} {}

  HWY_INLINE Floats3 load(size_t at) const {
    return {Floats::load(arrays[0] + at), Floats::load(arrays[1] + at),
            arrays[2] ? Floats::load(arrays[2] + at) : Floats(0.0F)};
  }
  HWY_INLINE void store(const Floats3& vector, size_t at) const {
    for (int axis = 0; axis < 3; ++axis) vector[axis].store(arrays[axis] + at);
  }
};

/// Central differences, for lengths in the shortest side of a cell. In 2D the stride along z is 0.
struct Slopes {
  Cell stride;
  std::array<float, 3> scale;

  explicit Slopes(const MacGrid& grid) : stride(grid.stride), scale(narrow(Vec3::all(0.5) / grid.sides)) {}

  HWY_INLINE Floats along(int axis, const float* at) const {
    return (Floats::load(at + stride[axis]) - Floats::load(at - stride[axis])) * scale[axis];
  }
  HWY_INLINE Floats3 gradient(const float* at) const { return {along(0, at), along(1, at), along(2, at)}; }
};

void find_vorticity(const MacGrid& grid, const Velocity& centres, Velocity& vorticity, Vector& spin) {
  for_each_vector<float>(
      grid.begin, grid.end,
      [slopes = Slopes(grid), sides = narrow(grid.sides), u = Components<const float>(centres).arrays,
       out = Components<float>(vorticity), spin = spin.data()](size_t at) HWY_ATTR {
        const Floats3 x = slopes.gradient(u[0] + at) * sides[0], y = slopes.gradient(u[1] + at) * sides[1];
        const Floats3 z = u[2] ? slopes.gradient(u[2] + at) * sides[2] : Floats3::zero();
        const Floats3 curl{z.y - y.z, x.z - z.x, y.x - x.y};
        out.store(curl, at);
        length(curl).store(spin + at);
      });
}

/// Replaces the vorticity in `vectors`.
void find_forces(const Impulses& impulses, const Domain& domain, const Vector& density,
                 const Vector& temperature, const Vector& spin, Velocity& vectors) {
  const auto pattern = [&](int n) {
    return Components<const float>(impulses.stirring.patterns[n] ? *impulses.stirring.patterns[n] : vectors);
  };
  for_each_vector<float>(
      domain.grid.begin, domain.grid.end,
      [slopes = Slopes(domain.grid), lift = narrow(impulses.lift),
       is_stirred = impulses.stirring.patterns[0] != nullptr, old = pattern(0),
       old_scale = narrow(impulses.turbulence * impulses.stirring.weights[0]), next = pattern(1),
       next_scale = narrow(impulses.turbulence * impulses.stirring.weights[1]),
       is_confined = impulses.confinement > 0,
       confinement = narrow(Vec3::all(impulses.confinement) / domain.grid.sides),
       all_flags = domain.flags.data(), density = density.data(), temperature = temperature.data(),
       spin = spin.data(), out = Components<float>(vectors)](size_t at) HWY_ATTR {
        const Flags flags(all_flags + at);
        Floats3 force = Floats3::splat(lift);
        if (is_stirred) {
          force =
              force + old.load(at) * Floats3::splat(old_scale) + next.load(at) * Floats3::splat(next_scale);
        }
        force = force * Floats::load(temperature + at);
        if (is_confined) {
          const Floats3 n = slopes.gradient(spin + at), w = out.load(at);
          const Floats3 turn = cross(n, w);
          const Floats share =
              min(Floats::load(density + at) * (1 / kFullDensity), 1.0F) / (length(n) + 1e-9F);
          force =
              force + zero_unless(flags.has(solve::flag::kDeep), turn * Floats3::splat(confinement) * share);
        }
        out.store(zero_unless(flags.has(solve::flag::kFluid), force), at);
      });
}

void push_faces(const MacGrid& grid, int axis, const float* forces, float* faces) {
  for_each_vector<float>(
      grid.begin, grid.end, [stride = grid.stride[axis], forces, faces](size_t at) HWY_ATTR {
        const Floats force = (Floats::load(forces + at) + Floats::load(forces + at - stride)) * 0.5F;
        (Floats::load(faces + at) + force).store(faces + at);
      });
}

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake::fluid {

void Forces::apply(const Impulses& impulses, const Domain& domain, const Vector& density,
                   const Vector& temperature, const Velocity& centres, Velocity& faces) {
  if (impulses.confinement > 0) FIELDBAKE_DISPATCH(find_vorticity)(domain.grid, centres, vectors_, spin_);
  FIELDBAKE_DISPATCH(find_forces)(impulses, domain, density, temperature, spin_, vectors_);
  for (int axis = 0; axis < domain.grid.dimensions; ++axis) {
    FIELDBAKE_DISPATCH(push_faces)(domain.grid, axis, vectors_[axis].data(), faces[axis].data());
  }
}

}  // namespace fieldbake::fluid
#endif
