#include "bake/scalar/ticks.h"

#include <fmt/core.h>

#include "bake/scalar/kernels.h"
#include "bake/scalar/region_review.h"
#include "bake/states.h"
#include "core/parallel.h"
#include "simd/maths.h"

namespace fieldbake::scalar {
namespace {

/// The limits on `settle` without `max_ticks`.
constexpr int64_t kSettleTicks = 2'000'000;
constexpr double kSettleCellUpdates = 3e10;

/// Ticks one layer. It passes over the runs of cells around which nothing changed in the tick before.
class Ticker {
 public:
  explicit Ticker(Layer& layer)
      : layer_(layer), next_(layer.values), changed_(layer.values.size() / kRun + 2, 1), due_(changed_) {}

  void pin(const std::vector<Emission>& emissions) {
    for (const int cell : layer_.pinned) changed_[cell / kRun] = 1;
    layer_.pin(emissions);
    for (const int cell : layer_.pinned) changed_[cell / kRun] = 1;
    const auto [low, high] = layer_.pinned_range();
    scale_ = std::max({scale_, -low, high});
  }

  /// Returns the largest change, as a share of the largest value that was ever pinned.
  double tick(double epsilon) {
    copy_to_ghosts(layer_.ghosts, layer_.values.data());
    for (const Ghost& ghost : layer_.ghosts) changed_[ghost.index / kRun] |= changed_[ghost.twin / kRun];
    find_due_runs();

    const auto tick_cells = kernels().tick;
    changes_.resize(runs_.size());
    parallel_for(runs_.size(), 256, [&](size_t first, size_t last) {
      for (size_t r = first; r < last; ++r) {
        const int begin = std::max(runs_[r] * kRun, layer_.lattice.begin);
        const int end = std::min(runs_[r] * kRun + kRun, layer_.lattice.end);
        changes_[r] = tick_cells(layer_, epsilon, begin, end, next_.data());
      }
    });
    layer_.values.swap(next_);

    double largest_change = 0;
    std::fill(changed_.begin(), changed_.end(), 0);
    for (size_t r = 0; r < runs_.size(); ++r) {
      changed_[runs_[r]] = changes_[r] > 0;
      largest_change = std::max(largest_change, changes_[r]);
    }
    updates_ += double(runs_.size() * kRun + changed_.size());
    return largest_change > 0 ? largest_change / scale_ : 0;
  }

  /// The work so far, in cells.
  double updates() const { return updates_; }

 private:
  static constexpr int kRun = 128;

  void find_due_runs() {
    const Lattice& lattice = layer_.lattice;
    const int depth = lattice.dimensions - 2, first = lattice.begin / kRun, last = (lattice.end - 1) / kRun;
    std::fill(due_.begin(), due_.end(), 0);
    for (int run = 0; run < int(changed_.size()); ++run) {
      if (!changed_[run]) continue;
      for (int z = -depth; z <= depth; ++z) {
        for (int y = -1; y <= 1; ++y) {
          const int64_t start = int64_t(run) * kRun + y * lattice.row + z * lattice.slice;
          const int64_t to = std::min<int64_t>((start + kRun) / kRun, last);
          for (int64_t near = std::max<int64_t>((start - 1) / kRun, first); near <= to; ++near)
            due_[near] = 1;
        }
      }
    }
    runs_.clear();
    for (int run = first; run <= last; ++run) {
      if (due_[run]) runs_.push_back(run);
    }
  }

  Layer& layer_;
  Buffer<double> next_;  ///< equals the layer's values in every run that has not changed
  std::vector<uint8_t> changed_, due_;
  std::vector<int> runs_;
  std::vector<double> changes_;
  double scale_ = std::numeric_limits<double>::min(), updates_ = 0;
};

struct TickState : BakeState {
  Digest model;
  int64_t ticks = 0;
  std::vector<Buffer<double>> values;
  std::vector<Sensor> sensors;
};

/// How many frames back the cache is searched.
constexpr int kLookBack = 10'000;

StateArrays arrays_of(std::vector<Layer>& layers, std::vector<Sensor>& sensors) {
  StateArrays arrays(sensors);
  for (Layer& layer : layers) arrays.add(layer.values);
  return arrays;
}

/// Loads the latest state after tick `known` that a frame up to this one has stored, and returns its tick.
std::optional<int64_t> load_nearest(const ScalarSettings& bake, Digest model, int64_t known,
                                    const StateArrays& arrays, const BakeContext& context) {
  for (int back = 0; context.states() && back <= kLookBack; ++back) {
    const int64_t tick = *tick_count(bake, context.time() - back / context.frame_rate(), {});
    if (tick <= known) break;
    if (arrays.load(model.then(tick), context)) return tick;
  }
  return std::nullopt;
}

/// Of all that a tick depends on, before anything is pinned.
Digest model_digest(const ScalarSettings& bake, const std::vector<Layer>& layers, const Sources& sources) {
  Digest digest = sources.digest().then(bake.epsilon);
  for (const Entry<LayerSettings>& layer : bake.layers) digest = digest.then(layer.name.text);
  for (const Layer& layer : layers) {
    digest = digest.then(bytes_of(layer.links)).then(bytes_of(layer.resistance)).then(layer.ghosts.size());
    digest = digest.then(layer.decay).then(layer.clamp.low).then(layer.clamp.high);
  }
  return digest;
}

/// Roughly the share that the slowest mode loses in a tick: its decay, what one pinned cell can drain from
/// the whole grid, and D pi^2 / n^2 for each axis of n cells whose ends absorb.
double slowest_loss(const ScalarSettings& bake, const std::vector<Layer>& layers) {
  constexpr double kDiffusionPiSquared = 3;
  const Table<LayerSettings> settings = bake.resolved_layers();
  double slowest = kInfinity;
  for (size_t l = 0; l < layers.size(); ++l) {
    const Lattice& lattice = layers[l].lattice;
    const bool absorbs = settings[l].value.border.value_or(Border::kAbsorb) == Border::kAbsorb;
    double loss = layers[l].decay + 0.5 / double(lattice.array_size);
    for (int axis = 0; absorbs && axis < lattice.dimensions; ++axis)
      loss += kDiffusionPiSquared / lattice.size[axis] / lattice.size[axis];
    slowest = std::min(slowest, loss);
  }
  return slowest;
}

/// Returns the last tick. Without `count`, that is the one after which nothing would change.
int64_t advance(const ScalarSettings& bake, std::vector<Layer>& layers, Sources& sources, int64_t tick,
                std::optional<int64_t> count, const SourceLocation& location, Progress progress) {
  constexpr int kTicksAReport = 16;
  const double loss = slowest_loss(bake, layers);
  // A count runs until nothing changes at all, even in far cells whose values are small.
  const double least_change = count ? kRounding * 0x1p-12 : kRounding;
  double reported = 0;
  std::vector<Ticker> tickers(layers.begin(), layers.end());
  std::optional<int64_t> next_event = tick + 1;  // the next tick whose emitters may differ
  for (int64_t computed = 1; !count || tick < *count; ++computed) {
    ++tick;
    const bool has_moved = bake.follows_time() && sources.move_to(double(tick) / bake.tick_rate);
    double change = 0, updates = 0;
    for (size_t l = 0; l < layers.size(); ++l) {
      if (tick == next_event) tickers[l].pin(sources.emissions(l, tick));
      change = std::max(change, tickers[l].tick(bake.epsilon));
      updates += tickers[l].updates();
    }
    const bool lit = sources.fire(layers, tick, 0);
    next_event = lit || has_moved ? tick + 1 : sources.next_burn_out(tick);
    if (computed % kTicksAReport == 0) {
      const double most = double(count ? *count - tick : bake.max_ticks.value_or(kSettleTicks) - computed);
      const double to_settle = maths::log(std::max(change / least_change, 2.0)) / loss;
      const double left = count && next_event ? most : std::min(most, to_settle);
      const double done = double(computed) / (double(computed) + left);
      progress.advance(done - std::exchange(reported, done));
    }

    // Where values of both signs cancel, rounding is as large as the neighbours make it.
    if (change <= (count ? 0 : kRounding)) {
      if (!next_event) return count.value_or(tick);
      tick = std::min(*next_event - 1, count.value_or(*next_event));
    }
    if (!count && (bake.max_ticks ? computed >= *bake.max_ticks
                                  : computed >= kSettleTicks || updates > kSettleCellUpdates)) {
      throw failure(location,
                    fmt::format("the field did not settle in {} ticks; use 'mode: steady', a count of "
                                "'ticks', or a larger 'max_ticks'",
                                computed));
    }
  }
  return tick;
}

}  // namespace

std::optional<int64_t> tick_count(const ScalarSettings& bake, double time, const SourceLocation& location) {
  if (!bake.follows_time()) {
    const int64_t* count = bake.ticks ? std::get_if<int64_t>(&*bake.ticks) : nullptr;
    return count ? std::optional(*count) : std::nullopt;
  }
  // The margin keeps a tick that falls exactly on the frame, however the product rounds.
  const double count = std::floor(std::max(time, 0.0) * bake.tick_rate + 1e-6);
  if (count > ScalarSettings::kMostTicks) {
    throw bad_input(location, fmt::format("this frame needs {:g} ticks, over the limit of {}", count,
                                          ScalarSettings::kMostTicks));
  }
  return int64_t(count);
}

const Region* restarts_ticks(const ScalarSettings& bake, const BakeContext& context) {
  if (!bake.follows_time()) return nullptr;
  for (const Wall& wall : bake.walls) {
    if (is_moving(wall, context)) return &wall;
  }
  for (const auto& [name, receptor] : bake.receptors) {
    if (is_moving(receptor, context)) return &receptor;
  }
  // An emitter's own keys are followed tick by tick.
  for (const auto& [name, emitter] : bake.emitters) {
    if (emitter.object && context.moves(*emitter.object)) return &emitter;
  }
  return nullptr;
}

void run_ticks(const ScalarSettings& bake, std::vector<Layer>& layers, Sources& sources,
               const SourceLocation& location, const BakeContext& context, Baked& baked) {
  const std::optional<int64_t> count = tick_count(bake, context.time(), location);
  if (!bake.follows_time()) {
    baked.details.push_back(
        fmt::format("{} ticks", advance(bake, layers, sources, 0, count, location, context.progress())));
    return;
  }

  const auto state = std::make_shared<TickState>();
  state->model = model_digest(bake, layers, sources);
  state->sensors = sources.sensors();
  const auto earlier = std::dynamic_pointer_cast<const TickState>(context.earlier_state());
  int64_t start = earlier && earlier->model == state->model && earlier->ticks <= count ? earlier->ticks : 0;
  if (const auto stored =
          load_nearest(bake, state->model, start, arrays_of(layers, state->sensors), context)) {
    sources.resume(state->sensors, start = *stored);
  } else if (start > 0) {
    for (size_t l = 0; l < layers.size(); ++l) layers[l].values = earlier->values[l];
    sources.resume(earlier->sensors, start);
  }
  state->ticks = advance(bake, layers, sources, start, count, location, context.progress());
  state->sensors = sources.sensors();
  if (state->ticks > start && !restarts_ticks(bake, context)) {
    arrays_of(layers, state->sensors).store(state->model.then(state->ticks), context);
  }
  for (const Layer& layer : layers) state->values.push_back(layer.values);
  baked.details.push_back(fmt::format("{} ticks, from tick {}", state->ticks - start, start));
  baked.state = state;
}

}  // namespace fieldbake::scalar
