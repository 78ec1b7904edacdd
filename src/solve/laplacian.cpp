#include "solve/laplacian.h"

#include <numeric>

#include "core/parallel.h"
#include "solve/aggregation.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using solve::Laplacian, solve::Vector, solve::Velocity;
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

void sum_inflow(const Laplacian& a, const Velocity& velocity, Vector& out) {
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

void subtract_differences(const Laplacian& a, const Vector& pressure, Velocity& velocity) {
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

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake::solve {
namespace {

/// The cells of fluid, as a level to coarsen.
struct FluidNodes {
  const Laplacian& a;
  const Vector& diagonal;

  Cell sites() const { return a.grid.size; }
  std::pair<int, int> nodes_at(Cell site, int count) const {
    return {a.grid.index(site), a.grid.index(site) + count};
  }
  /// Outlets and open borders are neighbours without a parent, which coarsening makes into sinks.
  float sink(int) const { return 0; }
  void wrap(Buffer<int32_t>& parents) const { a.wrap(parents); }

  template <class Visit>
  void for_each_link(int node, const Visit& visit) const {
    for (int axis = 0; axis < a.grid.dimensions; ++axis) {
      if (a.flags[node] & flag::low_open(axis)) visit(node - a.grid.stride[axis], a.grid.weight(axis));
      if (a.flags[node] & flag::high_open(axis)) visit(node + a.grid.stride[axis], a.grid.weight(axis));
    }
  }
};

}  // namespace

Laplacian::Laplacian(const Domain& domain) : grid(domain.grid), flags(domain.flags) {
  if (!grid.wraps) return;
  for (const auto& [axis, inward, face, cell] : grid.border()) {
    const int step = inward * grid.stride[axis];
    ghosts_.emplace_back(cell - step, cell + (grid.size[axis] - 1) * step);
  }
}

void Laplacian::residual(Vector& x, const Vector& b, Vector& out) const {
  FIELDBAKE_DISPATCH(residual<Laplacian>)(*this, x, b, out);
}

void Laplacian::relax(Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
                      Vector& out) const {
  FIELDBAKE_DISPATCH(relax<Laplacian>)(*this, x, b, inverse_diagonal, damping, out);
}

void Laplacian::apply(Vector& x, Vector& out) const { FIELDBAKE_DISPATCH(apply<Laplacian>)(*this, x, out); }

void Laplacian::inflow(const Velocity& velocity, Vector& out) const {
  FIELDBAKE_DISPATCH(sum_inflow)(*this, velocity, out);
}

void Laplacian::subtract_gradient(Vector& pressure, Velocity& velocity) const {
  wrap(pressure);
  FIELDBAKE_DISPATCH(subtract_differences)(*this, pressure, velocity);
}

Vector Laplacian::diagonal() const {
  Vector sums = grid.zeros();
  grid.for_each_cell([&](Cell, int at) {
    if (!(flags[at] & flag::kFluid)) return;
    FluidNodes{*this, sums}.for_each_link(at, [&](int, float weight) { sums[at] += weight; });
  });
  return sums;
}

CoarseLevel Laplacian::coarsen(const Vector& diagonal) const {
  return coarsen_grid(FluidNodes{*this, diagonal});
}

}  // namespace fieldbake::solve
#endif
