#include "bake/scalar/kernels.h"

#include <numeric>

#include "core/parallel.h"

#define FIELDBAKE_KERNEL "bake/scalar/kernels.cpp"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using scalar::Graph, scalar::Layer, scalar::Vector, scalar::WideVector;

#include "bake/scalar/stencil.inl"

constexpr size_t kChunk = 16384;

/// Calls `body(index)` for each vector of T. Bodies capture by value, so that no store can alias them.
template <class T, class Body>
HWY_INLINE void for_each_vector(size_t begin, size_t end, const Body& body) {
  parallel_for(end - begin, kChunk, [&](size_t first, size_t last) HWY_ATTR {
    const Body local = body;
    for (size_t at = begin + first, stop = begin + last; at < stop; at += Lanes<T>::kCount) local(at);
  });
}

/// The sum of `term(index)`, gathered in kMostLanes running sums however many lanes there are.
template <class Term>
HWY_INLINE double sum_of_vectors(size_t begin, size_t end, const Term& term) {
  return parallel_sum(end - begin, kChunk, [&](size_t first, size_t last) HWY_ATTR {
    constexpr int kParts = kMostLanes / Doubles::kCount;
    const Term local = term;
    Doubles parts[kParts];
    for (Doubles& part : parts) part = 0.0;
    for (size_t at = begin + first, stop = begin + last; at < stop; at += kMostLanes) {
      HWY_UNROLL(2)
      for (int part = 0; part < kParts; ++part) parts[part] += local(at + part * Doubles::kCount);
    }
    double sums[kMostLanes];
    for (int part = 0; part < kParts; ++part) parts[part].store(sums + part * Doubles::kCount);
    return std::accumulate(sums, sums + kMostLanes, 0.0);
  });
}

/// Away from walls the indices are consecutive, and a load is several times quicker than a gather.
HWY_INLINE Floats values_at(const float* table, const int32_t* indices) {
  const Ints all = Ints::load(indices);
  if (none(!equal(all - Ints::counting(0), indices[0]))) return Floats::load(table + indices[0]);
  return gather(table, all);
}

/// Calls `use(index, A x)` for each vector.
template <class Use>
HWY_INLINE void for_each_product(const Layer& a, Vector& x, const Use& use) {
  copy_to_ghosts(a.ghosts, x.data());
  for_each_vector<float>(a.lattice.begin, a.lattice.end,
                         [use, stencil = Stencil<float>(a), u = x.data()](size_t at)
                             HWY_ATTR { use(at, stencil.apply(u, at)); });
}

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

double tick(const Layer& layer, double epsilon, int begin, int end, double* next) {
  const Stencil<double> stencil(layer);
  const double* u = layer.values.data();
  const double kept = 1 / (1 + layer.decay);
  Doubles change = 0.0;
  for (int at = begin; at < end; at += Doubles::kCount) {
    const Doubles own = Doubles::load(u + at);
    const Doubles mean = (own - stencil.outflow(u, at)) * kept;
    const Doubles ruled = zero_unless(abs(mean) > epsilon, mean);
    const Mask<double> changes = stencil.is_free(at) & (abs(ruled - own) > abs(own) * scalar::kRounding);
    const Doubles value = select(changes, ruled, own);
    value.store(next + at);
    change = max(change, abs(value - own));
  }
  return hn::GetLane(hn::MaxOfLanes(Doubles::Tag(), change.raw));
}

template <class Operator>
void residual(const Operator& a, Vector& x, const Vector& b, Vector& out) {
  for_each_product(a, x, [b = b.data(), out = out.data()](size_t at, Floats product) HWY_ATTR {
    (Floats::load(b + at) - product).store(out + at);
  });
}

template <class Operator>
void relax(const Operator& a, Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
           Vector& out) {
  for_each_product(a, x,
                   [damping, x = x.data(), b = b.data(), inverse = inverse_diagonal.data(), out = out.data()](
                       size_t at, Floats product) HWY_ATTR {
                     const Floats step = (Floats::load(b + at) - product) * Floats::load(inverse + at);
                     (Floats::load(x + at) + step * damping).store(out + at);
                   });
}

void diagonal(const Layer& a, Vector& out) {
  for_each_vector<float>(a.lattice.begin, a.lattice.end,
                         [stencil = Stencil<float>(a), out = out.data()](size_t at)
                             HWY_ATTR { stencil.diagonal(at).store(out + at); });
}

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

void apply(const Graph& a, const Vector& x, Vector& out) {
  for_each_product(a, x, [out = out.data()](size_t at, Floats product) HWY_ATTR { product.store(out + at); });
}

void combine(float s, const Vector& x, float t, const Vector& y, Vector& out) {
  for_each_vector<float>(0, x.size(),
                         [s, t, x = x.data(), y = y.data(), out = out.data()](size_t at) HWY_ATTR {
                           (s * Floats::load(x + at) + t * Floats::load(y + at)).store(out + at);
                         });
}

template <class Other>
double dot_product(const Vector& x, const Other& y) {
  return sum_of_vectors(0, x.size(), [x = x.data(), y = y.data()](size_t at) HWY_ATTR {
    return load_as<double>(x + at) * load_as<double>(y + at);
  });
}

double wide_residual(Layer& a, WideVector& r) {
  copy_to_ghosts(a.ghosts, a.values.data());
  return sum_of_vectors(a.lattice.begin, a.lattice.end,
                        [stencil = Stencil<double>(a), u = a.values.data(), r = r.data()](size_t at)
                            HWY_ATTR {
                              const Doubles rest = -stencil.apply(u, at);
                              rest.store(r + at);
                              return rest * rest;
                            });
}

void wide_apply(const Layer& a, Vector& p, WideVector& q) {
  copy_to_ghosts(a.ghosts, p.data());
  for_each_vector<double>(a.lattice.begin, a.lattice.end,
                          [stencil = Stencil<double>(a), p = p.data(), q = q.data()](size_t at)
                              HWY_ATTR { stencil.apply(p, at).store(q + at); });
}

double wide_step(double s, const Vector& p, const WideVector& q, WideVector& x, WideVector& r) {
  return sum_of_vectors(0, p.size(),
                        [s, p = p.data(), q = q.data(), x = x.data(), r = r.data()](size_t at) HWY_ATTR {
                          (Doubles::load(x + at) + s * load_as<double>(p + at)).store(x + at);
                          const Doubles rest = Doubles::load(r + at) - s * Doubles::load(q + at);
                          rest.store(r + at);
                          return rest * rest;
                        });
}

void narrow(double s, const WideVector& x, Vector& out) {
  for_each_vector<double>(0, x.size(), [s, x = x.data(), out = out.data()](size_t at) HWY_ATTR {
    const hn::Rebind<float, Doubles::Tag> half;
    hn::StoreU(hn::DemoteTo(half, (s * Doubles::load(x + at)).raw), half, out + at);
  });
}

const scalar::Kernels& scalar_kernels() {
  static constexpr scalar::Kernels kAll{.tick = tick,
                                        .on_grid = {residual<Layer>, relax<Layer>},
                                        .on_graph = {residual<Graph>, relax<Graph>},
                                        .diagonal = diagonal,
                                        .relax_from_zero = relax_from_zero,
                                        .prolong = prolong,
                                        .apply = apply,
                                        .combine = combine,
                                        .dot = dot_product<Vector>,
                                        .wide_residual = wide_residual,
                                        .wide_apply = wide_apply,
                                        .wide_step = wide_step,
                                        .wide_dot = dot_product<WideVector>,
                                        .narrow = narrow};
  return kAll;
}

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake::scalar {

const Kernels& kernels() { return FIELDBAKE_DISPATCH(scalar_kernels)(); }

}  // namespace fieldbake::scalar
#endif
