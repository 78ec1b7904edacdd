#include "solve/kernels.h"

#include <numeric>

#include "core/parallel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using solve::Graph, solve::Vector;

#include "solve/loops.inl"

/// Away from walls the indices are consecutive, and a load is several times quicker than a gather.
HWY_INLINE Floats values_at(const float* table, const int32_t* indices) {
  const Ints all = Ints::load(indices);
  if (none(!equal(all - Ints::counting(0), indices[0]))) return Floats::load(table + indices[0]);
  return gather(table, all);
}

/// Calls `use(index, A x)` for each vector.
template <class Use>
HWY_INLINE void for_each_product(const Graph& a, const Vector& x, const Use& use) {
  parallel_for(a.pages.size(), 1, [&](size_t number, size_t) HWY_ATTR {
    const Graph::Page& page = a.pages[number];
    const int32_t* neighbours = page.neighbours.data();
    const float *weights = page.weights.data(), *u = x.data();
    for (size_t group = 0; group + 1 < page.starts.size(); ++group) {
      for (int lane = 0; lane < kMostLanes; lane += Floats::kCount) {
        const size_t at = number * Graph::kPageNodes + group * kMostLanes + lane;
        const Floats own = Floats::load(u + at);
        Floats sum = Floats::load(&a.sink[at]) * own;
        for (int link = page.starts[group] + lane; link < page.starts[group + 1]; link += kMostLanes) {
          sum += Floats::load(weights + link) * (own - values_at(u, neighbours + link));
        }
        use(at, sum);
      }
    }
  });
}

#include "solve/smoothing.inl"

void relax_from_zero(const Vector& b, const Vector& inverse_diagonal, float damping, Vector& out) {
  for_each_vector<float>(
      0, b.size(),
      [damping, b = b.data(), inverse = inverse_diagonal.data(), out = out.data()](size_t at)
          HWY_ATTR { (Floats::load(b + at) * Floats::load(inverse + at) * damping).store(out + at); });
}

void prolong(const Vector& coarse, const Buffer<int32_t>& parents, Vector& x) {
  for_each_vector<float>(
      0, x.size(), [coarse = coarse.data(), parents = parents.data(), x = x.data()](size_t at) HWY_ATTR {
        (Floats::load(x + at) + gather(coarse, Ints::load(parents + at))).store(x + at);
      });
}

void combine(float s, const Vector& x, float t, const Vector& y, Vector& out) {
  for_each_vector<float>(0, x.size(),
                         [s, t, x = x.data(), y = y.data(), out = out.data()](size_t at) HWY_ATTR {
                           (s * Floats::load(x + at) + t * Floats::load(y + at)).store(out + at);
                         });
}

const solve::Kernels& multigrid_kernels() {
  static constexpr solve::Kernels kAll{.residual = residual<Graph>,
                                       .relax = relax<Graph>,
                                       .apply = apply<Graph>,
                                       .relax_from_zero = relax_from_zero,
                                       .prolong = prolong,
                                       .combine = combine,
                                       .dot = dot_product<Vector>};
  return kAll;
}

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake::solve {

const Kernels& kernels() { return FIELDBAKE_DISPATCH(multigrid_kernels)(); }

}  // namespace fieldbake::solve
#endif
