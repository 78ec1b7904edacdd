#include "solve/pressure_kernels.h"

#include <numeric>

#include "core/parallel.h"

#define FIELDBAKE_KERNEL "solve/pressure_kernels.cpp"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using solve::Cell, solve::Laplacian, solve::Vector, solve::Velocity;
namespace flag = solve::flag;

#include "solve/flags.inl"
#include "solve/loops.inl"

/// Calls `use(index, A x)` for each vector.
template <class Use>
HWY_INLINE void for_each_product(const Laplacian& a, Vector& x, const Use& use) {
  a.wrap(x);
  const std::array weights{a.grid.weight(0), a.grid.weight(1), a.grid.weight(2)};
  for_each_vector<float>(
      a.grid.begin, a.grid.end,
      [use, weights, stride = a.grid.stride, all_flags = a.flags.data(), p = x.data()](size_t at) HWY_ATTR {
        const Flags flags(all_flags + at);
        const Floats own = Floats::load(p + at);
        const auto along = [&](int axis) HWY_ATTR {
          return (zero_unless(flags.has(flag::low_open(axis)), own - Floats::load(p + at - stride[axis])) +
                  zero_unless(flags.has(flag::high_open(axis)), own - Floats::load(p + at + stride[axis]))) *
                 weights[axis];
        };
        const Floats in_plane = along(0) + along(1);
        use(at, zero_unless(flags.has(flag::kFluid), stride[2] == 0 ? in_plane : in_plane + along(2)));
      });
}

#include "solve/smoothing.inl"

void inflow(const Laplacian& a, const Velocity& velocity, Vector& out) {
  const std::array faces{velocity[0].data(), velocity[1].data(), velocity[2].data()};
  for_each_vector<float>(a.grid.begin, a.grid.end,
                         [faces, grid = a.grid, flags = a.flags.data(), out = out.data()](size_t at)
                             HWY_ATTR {
                               Floats sum = 0.0F;
                               for (int axis = 0; axis < grid.dimensions; ++axis) {
                                 const float* low = faces[axis] + at;
                                 sum += Floats::load(low) - Floats::load(low + grid.stride[axis]);
                               }
                               zero_unless(Flags(flags + at).has(flag::kFluid), sum).store(out + at);
                             });
}

void subtract_gradient(const Laplacian& a, const Vector& pressure, Velocity& velocity) {
  for (int axis = 0; axis < a.grid.dimensions; ++axis) {
    for_each_vector<float>(
        a.grid.begin, a.grid.end,
        [stride = a.grid.stride[axis], weight = a.grid.weight(axis), open = flag::low_open(axis),
         flags = a.flags.data(), p = pressure.data(), faces = velocity[axis].data()](size_t at) HWY_ATTR {
          const Floats push = (Floats::load(p + at) - Floats::load(p + at - stride)) * weight;
          (Floats::load(faces + at) - zero_unless(Flags(flags + at).has(open), push)).store(faces + at);
        });
  }
}

const solve::PressureKernels& all_pressure_kernels() {
  static constexpr solve::PressureKernels kAll{residual<Laplacian>, relax<Laplacian>, apply<Laplacian>,
                                               inflow, subtract_gradient};
  return kAll;
}

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake::solve {

const PressureKernels& pressure_kernels() { return FIELDBAKE_DISPATCH(all_pressure_kernels)(); }

}  // namespace fieldbake::solve
#endif
