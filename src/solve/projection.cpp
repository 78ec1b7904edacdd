#include "solve/projection.h"

#include "core/parallel.h"
#include "simd/maths.h"

namespace fieldbake::solve {
namespace {

constexpr int kMostIterations = 200;

/// A squared norm below this is lost in float's underflow.
constexpr double kNothing = 1e-40;

void remove_mean(const std::vector<int>& cells, Vector& values) {
  constexpr size_t kRun = 16384;
  const double sum = parallel_sum(cells.size(), kRun, [&](size_t begin, size_t end) {
    double part = 0;
    for (size_t n = begin; n < end; ++n) part += values[cells[n]];
    return part;
  });
  const auto mean = float(sum / double(cells.size()));
  parallel_for(cells.size(), kRun, [&](size_t begin, size_t end) {
    for (size_t n = begin; n < end; ++n) values[cells[n]] -= mean;
  });
}

}  // namespace

Projection::Projection(const Domain& domain)
    : laplacian_(domain),
      multigrid_(laplacian_),
      residual_(domain.grid.zeros()),
      correction_(residual_),
      direction_(residual_),
      product_(residual_) {}

int Projection::project(const Domain& domain, Velocity& velocity, Vector& pressure, double tolerance,
                        Progress progress) {
  domain.constrain(velocity);
  laplacian_.inflow(velocity, residual_);
  for (const std::vector<int>& body : domain.sealed) remove_mean(body, residual_);
  const int iterations = solve(pressure, tolerance, progress);
  laplacian_.subtract_gradient(pressure, velocity);
  return iterations;
}

int Projection::project_fully(const Domain& domain, Velocity& velocity, Progress progress) {
  // Along a river the pressure grows so large that float rounds its differences. A second pass mends that.
  int iterations = 0;
  for (int pass = 0; pass < 2; ++pass) {
    Vector pressure = domain.grid.zeros();
    iterations += project(domain, velocity, pressure, 1e-4, progress.part(0.5));
  }
  return iterations;
}

float Projection::largest_divergence(const Velocity& velocity) {
  laplacian_.inflow(velocity, residual_);
  const auto [least, most] = std::ranges::minmax(residual_);
  return std::max(-least, most);
}

int Projection::solve(Vector& pressure, double tolerance, Progress progress) {
  const Kernels& run = kernels();
  const double whole = run.dot(residual_, residual_), goal = std::max(square(tolerance) * whole, kNothing);
  laplacian_.residual(pressure, residual_, product_);
  double left = run.dot(product_, product_);
  if (left < whole) {
    residual_.swap(product_);
  } else {
    std::ranges::fill(pressure, 0.0F);
    left = whole;
  }

  multigrid_.smooth_lightly();
  int iterations = 0;
  for (double energy = 0; left > goal && iterations < kMostIterations; ++iterations) {
    multigrid_.precondition(residual_, correction_);
    if (iterations == 0) {
      direction_.swap(correction_);
    } else {
      run.combine(1, correction_, float(-run.dot(correction_, product_) / energy), direction_, direction_);
    }
    laplacian_.apply(direction_, product_);
    energy = run.dot(direction_, product_);
    if (!(energy > 0)) break;
    const auto step = float(run.dot(direction_, residual_) / energy);
    run.combine(1, pressure, step, direction_, pressure);
    run.combine(1, residual_, -step, product_, residual_);
    const double before = std::exchange(left, run.dot(residual_, residual_));
    if (left > square(kSlowProgress) * before) multigrid_.smooth_more();
    if (left > goal) progress.advance(maths::log(left / before) / maths::log(square(tolerance)));
  }
  return iterations;
}

}  // namespace fieldbake::solve
