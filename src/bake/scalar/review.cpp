#include "bake/scalar/review.h"

#include <fmt/core.h>

#include "bake/common.h"
#include "bake/scalar/maze.h"
#include "bake/scalar/region_review.h"
#include "bake/scalar/ticks.h"

namespace fieldbake::scalar {
namespace {

void check_grid(const GridLayout& layout, const SourceLocation& location) {
  const Vec3 h = layout.cell_size();
  for (int axis = 1; axis < layout.dimensions; ++axis) {
    // Loose enough for bounds that were typed to four digits.
    if (std::abs(h[axis] / h.x - 1) <= 1e-3) continue;
    throw bad_input(location,
                    fmt::format("a scalar bake needs square cells, but 'bounds' over 'size' makes them "
                                "{:g} x {:g}{}",
                                h.x, h.y, layout.dimensions == 3 ? fmt::format(" x {:g}", h.z) : ""));
  }
  constexpr double kRoomToOvershoot = 1024;  // loops count in int, and end on a whole run of cells
  if (Lattice::array_size_for(layout) >= kMostCells - kRoomToOvershoot) {
    throw bad_input(location, "with a ring of cells around it, this grid is over the limit of 2^31 cells");
  }
}

void check_layer_name(const Name& name) {
  if (name.text.empty() || name.text.find('.') != std::string::npos) {
    throw bad_input(name.location, "a layer needs a name without a dot, since refs use dots between parts");
  }
  if (name.text == "receptors" || name.text == "walls") {
    throw bad_input(
        name.location,
        fmt::format("'{}' is a part of every scalar bake, so no layer can have that name", name.text));
  }
}

void check_receptor(const ScalarSettings& scalar, const Entry<Receptor>& entry) {
  const auto& [name, receptor] = entry;
  layer_number(scalar, receptor.layer ? &*receptor.layer : nullptr, name.location);
  if (!receptor.becomes) return;
  values_by_layer(scalar, receptor.becomes->value, receptor.becomes->provenance.location);
  if (receptor.becomes->lasts && scalar.mode == ScalarMode::kSteady) {
    throw bad_input(receptor.becomes->provenance.location,
                    "'lasts' needs 'mode: ticks': a steady state has no time");
  }
}

}  // namespace

void review_solution(const ScalarSettings& scalar, const Layer& layer, const Name& name, const Bake& bake,
                     const BakeContext& context) {
  constexpr double kWorthAWarning = 0.05;
  if (scalar.walls.empty() || share_lost_in_maze(layer, scalar.tolerance, kWorthAWarning) < kWorthAWarning)
    return;
  context.warn(
      name.text.empty() ? bake.provenance.location : name.location,
      "this field fades below 'tolerance' along the long ways round its walls, so its gradient there "
      "leads nowhere; to find the way to a goal, use 'type: path'");
}

void review(const ScalarSettings& scalar, const Bake& bake, const BakeContext& context) {
  const GridLayout layout = layout_of(bake, 1);
  ErrorList errors;
  const auto attempt = [&](FunctionRef<void()> check) { errors.attempt(bake.provenance.location, check); };

  attempt([&] { check_grid(layout, bake.provenance.location); });
  attempt([&] { check_remap_and_modulate(bake, 1, context); });
  attempt([&] { tick_count(scalar, context.time(), bake.provenance.location); });
  if (scalar.ticks && scalar.mode == ScalarMode::kSteady) {
    context.warn(bake.provenance.location, "'ticks' does nothing without 'mode: ticks'");
  }
  for (const Entry<LayerSettings>& layer : scalar.layers) attempt([&] { check_layer_name(layer.name); });
  for (const Entry<LayerSettings>& layer : scalar.resolved_layers()) {
    const std::optional<BakeRef>& ref = layer.value.conductivity;
    if (ref) attempt([&] { require_one_channel(*ref, "conductivity", context); });
  }

  if (const Region* moving = restarts_ticks(scalar, context)) {
    context.warn(
        moving->provenance.location,
        "this moves, so each frame runs all of its ticks again from time 0, with this where it is in "
        "that frame; the time taken grows with the square of the number of frames");
  }

  RegionReview regions(layout, context);
  const auto check_source = [&](const Region& region, std::string_view kind, const Name& name) {
    regions.check_source(region, fmt::format("{} '{}'", kind, name.text), name.location);
  };
  for (const Wall& wall : scalar.walls) {
    attempt([&] { regions.add_wall(wall); });
    if (const auto* names = std::get_if<std::vector<Name>>(&wall.absorb)) {
      for (const Name& name : *names) attempt([&] { layer_number(scalar, &name, name.location); });
    }
  }
  for (const Entry<Emitter>& entry : scalar.emitters) {
    attempt([&] { values_by_layer(scalar, entry.value.value, entry.name.location); });
    attempt([&] { check_source(entry.value, "emitter", entry.name); });
  }
  for (const Entry<Receptor>& entry : scalar.receptors) {
    attempt([&] { check_receptor(scalar, entry); });
    attempt([&] { check_source(entry.value, "receptor", entry.name); });
  }
  errors.raise();
}

}  // namespace fieldbake::scalar
