#include "bake/scalar/kernels.h"

#include <numeric>

#include "core/parallel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using scalar::Layer, scalar::Vector, scalar::WideVector;

// clang-format off
#include "solve/loops.inl"
#include "bake/scalar/stencil.inl"
// clang-format on

/// Calls `use(index, A x)` for each vector.
template <class Use>
HWY_INLINE void for_each_product(const Layer& a, Vector& x, const Use& use) {
  copy_to_ghosts(a.ghosts, x.data());
  for_each_vector<float>(a.lattice.begin, a.lattice.end,
                         [use, stencil = Stencil<float>(a), u = x.data()](size_t at)
                             HWY_ATTR { use(at, stencil.apply(u, at)); });
}

#include "solve/smoothing.inl"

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

void diagonal(const Layer& a, Vector& out) {
  for_each_vector<float>(a.lattice.begin, a.lattice.end,
                         [stencil = Stencil<float>(a), out = out.data()](size_t at)
                             HWY_ATTR { stencil.diagonal(at).store(out + at); });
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
                                        .residual = residual<Layer>,
                                        .relax = relax<Layer>,
                                        .diagonal = diagonal,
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
