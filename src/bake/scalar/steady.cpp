#include "bake/scalar/steady.h"

#include <fmt/core.h>

#include "bake/scalar/solver.h"

namespace fieldbake::scalar {
namespace {

/// A steady value that should equal a threshold exactly may fall short of it by the solver's error.
constexpr double kThresholdSlack = 1e-6;

}  // namespace

void run_steady(const ScalarSettings& bake, std::vector<Layer>& layers, Sources& sources,
                FunctionRef<bool(size_t layer)> is_wanted, const SourceLocation& location, Progress progress,
                Baked& baked) {
  const std::vector<std::string> names = names_in(bake.resolved_layers());
  std::vector<std::optional<Convergence>> results(layers.size());
  std::vector<size_t> emitters_solved_for(layers.size());
  int64_t round = 0;
  double solves = 0, reported = 0;
  const auto solve = [&](size_t l) {
    // Nothing burns out, so as many emitters as before are the same ones.
    const std::vector<Emission> emissions = sources.emissions(l, round);
    if (std::exchange(emitters_solved_for[l], emissions.size()) == emissions.size() && results[l]) return;
    layers[l].pin(emissions);
    // Nobody knows how many rounds a fire will take; as many again as it has had is the fairest guess.
    const double to_come = double(layers.size() - l - 1) + (sources.watches(l) ? double(round - 1) : 0);
    ++solves;
    const double done = solves / (solves + to_come), share = done - std::exchange(reported, done);
    const auto [iterations, residual] = results[l].emplace(
        solve_steady(layers[l], bake.tolerance, bake.max_iterations, progress.part(share)));
    if (residual <= bake.tolerance) return;
    throw failure(
        location,
        fmt::format("the steady state{} did not converge: after {} iterations its residual is "
                    "{:.2g}, and 'tolerance' is {:g}",
                    names[l].empty() ? "" : " of '" + names[l] + "'", iterations, residual, bake.tolerance));
  };

  do {
    ++round;
    for (size_t l = 0; l < layers.size(); ++l) {
      if (sources.watches(l)) solve(l);
    }
  } while (sources.fire(layers, round, kThresholdSlack));

  for (size_t l = 0; l < layers.size(); ++l) {
    if (is_wanted(l)) solve(l);
    if (!results[l]) continue;
    baked.details.push_back(fmt::format("{}{} iterations, residual {:.2e}",
                                        names[l].empty() ? "" : names[l] + ": ", results[l]->iterations,
                                        results[l]->residual));
  }
  if (round > 1) baked.details.push_back(fmt::format("{} rounds", round));
}

}  // namespace fieldbake::scalar
