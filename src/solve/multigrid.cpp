#include "solve/multigrid.h"

#include "core/parallel.h"
#include "core/vec.h"

namespace fieldbake::solve {
namespace {

constexpr int kMostCoarsestNodes = 48;

/// No level is visited so often that it does more work than this many sweeps of the grid.
constexpr double kMostWork = 2;

/// A level needs no second step if the first leaves only this share of its residual.
constexpr double kGoodStep = 0.25;

/// The dampings of a run of Jacobi sweeps. Those of several are the inverse roots of a Chebyshev polynomial
/// over the upper part of 0..2, where the eigenvalues of A over its diagonal lie.
std::span<const float> dampings_for(int sweeps) {
  static constexpr std::array kAll{0.85F, 0.56F, 1.39F, 0.53F, 0.85F, 2.2F, 0.52F, 0.68F, 1.23F, 3.1F};
  return std::span(kAll).subspan(sweeps * (sweeps - 1) / 2, sweeps);
}

Vector inverted(Vector diagonal) {
  for (float& value : diagonal) value = value > 0 ? 1 / value : 0;
  return diagonal;
}

/// Each coarse node's b is the sum of its children's residuals.
void restrict_to(const CoarseLevel& coarse, const Vector& residual, Vector& b) {
  parallel_for(coarse.graph.nodes, 8192, [&](size_t begin, size_t end) {
    for (size_t node = begin; node < end; ++node) {
      float sum = 0;
      for (int c = coarse.first_child[node]; c < coarse.first_child[node + 1]; ++c) {
        sum += residual[coarse.children[c]];
      }
      b[node] = sum;
    }
  });
}

class GraphSmoother final : public Smoother {
 public:
  explicit GraphSmoother(const Graph& graph) : graph_(graph) {}

  void residual(Vector& x, const Vector& b, Vector& out) const override {
    kernels().residual(graph_, x, b, out);
  }
  void relax(Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
             Vector& out) const override {
    kernels().relax(graph_, x, b, inverse_diagonal, damping, out);
  }

 private:
  const Graph& graph_;
};

}  // namespace

Multigrid::Multigrid(const FineLevel& a) : fine_(a) {
  Vector diagonal = a.diagonal();
  scratch_.assign(diagonal.size(), 0.0F);
  levels_.push_back({a.coarsen(diagonal)});
  inverse_diagonal_ = inverted(std::move(diagonal));
  while (levels_.back().graph.nodes > kMostCoarsestNodes) levels_.push_back({coarsen(levels_.back())});

  const double cells = double(levels_.front().children.size());
  double visits = 1;
  for (Level& level : levels_) {
    level.inverse_diagonal = inverted(std::move(level.graph.diagonal));
    level.b = level.x = level.product = level.second = level.scratch = Vector(level.graph.sink.size(), 0.0F);
    level.steps = 2 * visits * level.graph.nodes <= kMostWork * cells ? 2 : 1;
    visits *= level.steps;
  }
  factor_coarsest();
}

void Multigrid::precondition(const Vector& b, Vector& x) {
  cycle(fine_, inverse_diagonal_, 0, b, x, scratch_);
}

void Multigrid::cycle(const Smoother& a, const Vector& inverse_diagonal, size_t coarser, const Vector& b,
                      Vector& x, Vector& scratch) {
  const std::span<const float> dampings = dampings_for(sweeps_);
  const auto relax = [&](float damping) {
    a.relax(x, b, inverse_diagonal, damping, scratch);
    x.swap(scratch);
  };
  kernels_.relax_from_zero(b, inverse_diagonal, dampings.front(), x);
  for (const float damping : dampings.subspan(1)) relax(damping);

  Level& coarse = levels_[coarser];
  a.residual(x, b, scratch);
  restrict_to(coarse, scratch, coarse.b);
  solve_level(coarser);
  kernels_.prolong(coarse.x, coarse.parents, x);

  for (const float damping : dampings) relax(damping);
}

void Multigrid::solve_level(size_t number) {
  if (number + 1 == levels_.size()) return solve_coarsest();
  Level& level = levels_[number];
  const auto cycle_into = [&](Vector& x) {
    cycle(GraphSmoother(level.graph), level.inverse_diagonal, number + 1, level.b, x, level.scratch);
  };

  cycle_into(level.x);
  kernels_.apply(level.graph, level.x, level.product);
  const double energy = kernels_.dot(level.x, level.product);
  if (!(energy > 0)) return;
  double share = kernels_.dot(level.x, level.b) / energy, second_share = 0;

  const auto leaves_much = [&] {
    const double before = kernels_.dot(level.b, level.b);
    kernels_.combine(1, level.b, float(-share), level.product, level.b);
    return kernels_.dot(level.b, level.b) > square(kGoodStep) * before;
  };
  if (level.steps == 2 && leaves_much()) {
    cycle_into(level.second);
    kernels_.apply(level.graph, level.second, level.scratch);
    const double overlap = kernels_.dot(level.second, level.product);
    const double whole_energy = kernels_.dot(level.second, level.scratch);
    const double new_energy = whole_energy - overlap * overlap / energy;
    // Any less, and the second direction differs from the first by rounding alone.
    if (new_energy > 1e-5 * std::abs(whole_energy)) {
      second_share = kernels_.dot(level.second, level.b) / new_energy;
      share -= second_share * overlap / energy;
    }
  }
  kernels_.combine(float(share), level.x, float(second_share), level.second, level.x);
}

// Eliminating a node shares out its links and its sink among its neighbours. Nothing is ever subtracted, so
// the last pivot of a sealed region is exactly 0 (Grassmann, Taksar and Heyman 1985).
void Multigrid::factor_coarsest() {
  const Graph& graph = levels_.back().graph;
  const int n = graph.nodes;
  std::vector<double> sink(graph.sink.begin(), graph.sink.end());
  factors_.assign(size_t(n) * n, 0.0);
  for (int i = 0; i < n; ++i) {
    graph.for_each_link(i, [&](int j, float weight) { factors_[i * n + j] = weight; });
  }
  for (int k = 0; k < n; ++k) {
    double pivot = sink[k];
    for (int j = k + 1; j < n; ++j) pivot += factors_[k * n + j];
    factors_[k * n + k] = pivot > 0 ? 1 / pivot : 0;
    for (int i = k + 1; i < n; ++i) {
      const double share = factors_[i * n + k] = factors_[k * n + i] * factors_[k * n + k];
      sink[i] += share * sink[k];
      for (int j = i + 1; j < n; ++j) factors_[i * n + j] += share * factors_[k * n + j];
    }
  }
}

void Multigrid::solve_coarsest() {
  Level& level = levels_.back();
  const int n = level.graph.nodes;
  std::array<double, kMostCoarsestNodes> x{};
  for (int i = 0; i < n; ++i) {
    x[i] = level.b[i];
    for (int k = 0; k < i; ++k) x[i] += factors_[i * n + k] * x[k];
  }
  for (int i = 0; i < n; ++i) x[i] *= factors_[i * n + i];
  for (int i = n - 1; i >= 0; --i) {
    for (int k = 0; k < i; ++k) x[k] += factors_[i * n + k] * x[i];
    level.x[i] = float(x[i]);
  }
}

}  // namespace fieldbake::solve
