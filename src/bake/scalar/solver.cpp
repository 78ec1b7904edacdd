#include "bake/scalar/solver.h"

#include "bake/scalar/diffusion.h"
#include "simd/maths.h"

namespace fieldbake::scalar {
namespace {

/// Rounding in double keeps one pass from lowering the residual to less than this share.
constexpr double kBestPass = 1e-15;

template <class Change>
void change_free_cells(Layer& layer, const Change& change) {
  layer.lattice.for_each_row([&](Cell first) {
    for (int at = layer.lattice.index(first), end = at + layer.lattice.size[0]; at < end; ++at) {
      if (layer.links[at] & kFree) layer.values[at] = change(layer.values[at]);
    }
  });
}

}  // namespace

Convergence solve_steady(Layer& layer, double tolerance, int max_iterations, Progress progress) {
  const Kernels& run = kernels();
  const size_t size = layer.lattice.array_size;
  change_free_cells(layer, [](double) { return 0.0; });
  WideVector r(size, 0.0);
  const double first_norm = std::sqrt(run.wide_residual(layer, r));
  if (first_norm == 0) return {};

  const Diffusion diffusion(layer);
  solve::Multigrid multigrid(diffusion);
  // A search direction need not be exact, so float holds it; its product q with A must be.
  Vector narrow_r(size), z(size), p(size, 0.0F);
  WideVector q(size, 0.0);
  Convergence result{.residual = 1};
  // The running residual drifts from the true one, so each pass starts from the true one again.
  for (double before = kInfinity; result.residual > tolerance && result.residual < before / 2;) {
    before = result.residual;
    const double goal = std::max(tolerance, kBestPass * before) * first_norm;
    double energy = 0;
    for (double norm = before * first_norm; norm > goal && result.iterations < max_iterations;) {
      ++result.iterations;
      run.narrow(1 / norm, r, narrow_r);
      multigrid.precondition(narrow_r, z);
      solve::kernels().combine(1, z, energy > 0 ? float(-run.wide_dot(z, q) / energy) : 0, p, p);
      run.wide_apply(layer, p, q);
      energy = run.wide_dot(p, q);
      if (!(energy > 0)) break;
      const double step = run.wide_dot(p, r) / energy;
      const double last_norm = std::exchange(norm, std::sqrt(run.wide_step(step, p, q, layer.values, r)));
      if (norm > solve::kSlowProgress * last_norm) multigrid.smooth_more();
      // The residual falls by about the same factor in each iteration.
      if (norm > goal) progress.advance(maths::log(norm / last_norm) / maths::log(tolerance));
    }
    // The exact solution lies within the fixed values, so this only takes error away.
    change_free_cells(layer, [range = layer.pinned_range()](double value) {
      return std::clamp(value, range.low, range.high);
    });
    result.residual = std::sqrt(run.wide_residual(layer, r)) / first_norm;
  }
  return result;
}

}  // namespace fieldbake::scalar
