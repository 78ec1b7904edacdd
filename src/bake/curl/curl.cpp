// `type: curl`: a wind with no divergence, and its potential (Bridson, Hourihan and Nordenstam 2007).
#include <fmt/core.h>

#include "bake/common.h"
#include "bake/curl/potential.h"
#include "bake/curl/velocity.h"

namespace fieldbake {
namespace {

struct CurlBake final : BakeType {
  CurlSettings curl;

  void describe(Keys& keys) override { curl.describe(keys); }
  BakePlan plan(const Bake& bake, const BakeContext& context) const override;
  Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const override;
};

/// What the frames of a wind round still meshes have in common.
struct CurlState : BakeState {
  DistanceMemos distances;
  Digest start;  ///< the key of the bake at time 0
  double start_speed = 0;
};

constexpr const char* kPotential = "potential";
constexpr size_t kFloatsACacheLine = 16;

GridLayout potential_layout(const GridLayout& velocity) {
  return velocity.with_channels(velocity.dimensions == 3 ? 3 : 1);
}

void visit_wind(const CurlSettings& curl, const Wind& wind, const Block& block, RowVisitor visit) {
  switch (curl.derivative) {
    case Derivative::kAnalytic: return visit_velocity(wind, std::nullopt, block, visit);
    case Derivative::kCentral: return visit_velocity(wind, curl.epsilon, block, visit);
    case Derivative::kGrid: return visit_grid_velocity(wind, block, visit);
  }
}

/// Whether other frames may differ, and so want the same distances again.
bool varies(const CurlSettings& curl, const Bake& bake) {
  return evolves(curl.noise) || bake.provenance.is_animated || bake.modulate;
}

/// Without the flow. Nothing is stored but the distances, if there are `memos`.
double rms_speed_of_noise(const Bake& bake, const BakeContext& context, DistanceMemos* memos,
                          Progress progress) {
  CurlSettings curl = dynamic_cast<const CurlBake&>(*bake.type).curl;
  curl.flow.reset();
  Wind wind(curl, bake, context);
  if (memos) wind.obstacles.remember(*memos, {});
  const double squares = sum_over_blocks(wind.layout, progress, [&](const Block& block) {
    double sum = 0;
    visit_wind(curl, wind, block, [&](int, int, std::span<const Vec3> row) {
      for (const Vec3& velocity : row) sum += dot(velocity, velocity);
    });
    return sum;
  });
  return std::sqrt(squares / double(wind.layout.cells()));
}

/// A grid of the vectors that `visit_block` gives. One channel keeps z, where a 2D potential lies.
GridPtr collect(const GridLayout& layout, bool may_overflow, Progress progress,
                FunctionRef<void(const Block&, RowVisitor)> visit_block) {
  Grid grid(layout);
  const auto fits = [](Vec3 v) { return dot(v, v) < square(std::numeric_limits<float>::max()); };
  for_each_block(layout, progress, [&](const Block& block) {
    visit_block(block, [&](int j, int k, std::span<const Vec3> row) {
      if (may_overflow && !std::ranges::all_of(row, fits)) {
        throw bad_input("this wind is too strong for 32-bit floats, or its modulator is not finite");
      }
      float* out = grid.at(block.first[0], block.first[1] + j, block.first[2] + k);
      const int channels = layout.channels;
      // A block's rows are too short and far apart for the CPU to foresee the next.
      for (size_t i = 0; j + 2 < block.size[1] && i < row.size() * channels; i += kFloatsACacheLine) {
        __builtin_prefetch(out + size_t{2} * layout.size[0] * channels + i, 1);
      }
      for (const Vec3& v : row) {
        if (channels == 3) out[2] = float(v.z);
        if (channels >= 2) out[1] = float(v.y);
        out[0] = float(channels == 1 ? v.z : v.x);
        out += channels;
      }
    });
  });
  return std::make_shared<const Grid>(std::move(grid));
}

void warn_of(const Obstacles& obstacles, const Bake& bake, const BakeContext& context) {
  for (const ObjectName& name : obstacles.out_of_range()) {
    // What is animated may bring it into range in another frame.
    if (context.moves(name) || bake.provenance.is_animated) continue;
    context.warn(
        name.location,
        fmt::format(
            "obstacle '{}' does nothing: it is outside the grid by more than 'obstacle_range' ({:g} m)",
            name.text, obstacles.range()));
  }
  for (const ObjectName& name : obstacles.untileable()) {
    context.warn(name.location,
                 fmt::format("'{}' is a tilted endless plane, so the wind cannot tile", name.text));
  }
}

void warn_if_backward(const CurlSettings& curl, const Obstacles& obstacles, const Bake& bake,
                      const BakeContext& context) {
  const GridLayout layout = wind_layout(curl, bake);
  if (!curl.flow || !blows_backward(Flow(curl.flow->values, obstacles, layout), obstacles, layout)) return;
  context.warn(bake.provenance.location,
               "in places these obstacles turn 'flow' back against itself, as they do over terrain and in "
               "openings; 'type: flow' bakes a wind that follows them");
}

BakePlan CurlBake::plan(const Bake& bake, const BakeContext& context) const {
  const GridLayout layout = wind_layout(curl, bake);
  check_noise(curl.noise, layout, bake.provenance.location);
  check_axes(curl.flow, "flow", layout, bake.provenance.location);
  check_remap_and_modulate(bake, layout.channels, context);
  const Obstacles obstacles(curl, layout, context);
  warn_of(obstacles, bake, context);
  // It is too slow to repeat in every plan; a run that starts later looks when it bakes.
  if (context.time() == 0) warn_if_backward(curl, obstacles, bake, context);
  const double memo_bytes = varies(curl, bake) ? obstacles.memo_bytes() : 0;
  return {.parts = {{"", {layout}}, {kPotential, {potential_layout(layout)}}},
          .working_bytes = memo_bytes,
          .reads_time = evolves(curl.noise),
          .resumes = memo_bytes > 0,
          .reads_start = curl.rms_speed.has_value()};
}

Baked CurlBake::run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const {
  const Progress pass = context.progress().part(1 / double(wanted.size() + (curl.rms_speed ? 1 : 0)));
  Wind wind(curl, bake, context);
  const auto earlier = std::dynamic_pointer_cast<const CurlState>(context.earlier_state());
  const auto state = std::make_shared<CurlState>();
  DistanceMemos* memos = varies(curl, bake) ? &state->distances : nullptr;
  if (memos) wind.obstacles.remember(*memos, earlier ? earlier->distances : DistanceMemos());
  if (context.time() != 0 && !earlier) warn_if_backward(curl, wind.obstacles, bake, context);

  if (curl.rms_speed) {
    context.visit_start([&](const Bake& first, const BakeContext& start) {
      state->start = start.key_of(first.provenance);
      const bool is_known = earlier && earlier->start == state->start;
      state->start_speed = is_known ? earlier->start_speed : rms_speed_of_noise(first, start, memos, pass);
    });
    if (const double speed = state->start_speed; speed > 0) {
      for (Fractal& fractal : wind.noise) fractal.amplitude *= *curl.rms_speed / speed;
    } else {
      context.warn(bake.provenance.location, "the noise is still at time 0, so 'rms_speed' has no effect");
    }
  }

  // Planning has bounded the plain noise.
  const bool may_overflow = wind.is_shaped() || curl.rms_speed;
  Baked baked{.state = state};
  if (wanted.contains("")) {
    baked.grids[""] = collect(wind.layout, may_overflow, pass, [&](const Block& block, RowVisitor keep) {
      if (!curl.normalize) return visit_wind(curl, wind, block, keep);
      std::vector<Vec3> units(block.size[0]);
      visit_wind(curl, wind, block, [&](int j, int k, std::span<const Vec3> row) {
        std::ranges::transform(row, units.begin(), normalize);
        keep(j, k, units);
      });
    });
  }
  if (wanted.contains(kPotential)) {
    baked.grids[kPotential] =
        collect(potential_layout(wind.layout), may_overflow, pass,
                [&](const Block& block, RowVisitor keep) { visit_potential(wind, block, keep); });
  }
  return baked;
}

}  // namespace

extern const BakeKind kCurl{"curl", make_bake<CurlBake>};

}  // namespace fieldbake
