// `type: scalar`: values that spread from emitters, around walls, to receptors. See docs/scalar-fields.md.
#include "bake/common.h"
#include "bake/gradient.h"
#include "bake/scalar/parts.h"
#include "bake/scalar/review.h"
#include "bake/scalar/steady.h"
#include "bake/scalar/ticks.h"

namespace fieldbake {
namespace {

struct ScalarBake final : BakeType {
  ScalarSettings scalar;

  void describe(Keys& keys) override { scalar.describe(keys); }
  bool has_layer(std::string_view name) const override { return find(scalar.layers, name) != nullptr; }
  BakePlan plan(const Bake& bake, const BakeContext& context) const override;
  Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const override;
};

using scalar::Layer;

/// Bytes a cell: of each layer, of each that ticks besides, and of the solver, which takes one at a time.
constexpr double kLayerBytes = 16, kTickingBytes = 24, kSolverBytes = 90;

/// The names of a layer's parts.
struct LayerParts {
  std::string values, gradient, opacity;

  explicit LayerParts(const std::string& layer)
      : values(layer),
        gradient(gradient_part(layer)),
        opacity(layer.empty() ? "opacity" : layer + ".opacity") {}

  bool any_in(const PartNames& wanted) const {
    return wanted.contains(values) || wanted.contains(gradient) || wanted.contains(opacity);
  }
};

GridLayout layer_layout(const Bake& bake, const LayerSettings& layer) {
  GridLayout layout = layout_of(bake, 1);
  layout.tiles = layer.border == Border::kWrap;
  return layout;
}

/// Whether a setting is animated that the scene's snapshot leaves for the bake to read.
bool has_tracks(const ScalarSettings& scalar) {
  bool any = false;
  for (const Wall& wall : scalar.walls) any = any || wall.moves();
  for (const auto& [name, emitter] : scalar.emitters) any = any || emitter.moves() || moves(emitter.value);
  for (const auto& [name, receptor] : scalar.receptors) {
    any = any || receptor.moves() || (receptor.becomes && moves(receptor.becomes->value));
  }
  return any;
}

std::vector<Layer> make_layers(const ScalarSettings& scalar, const GridLayout& layout,
                               const BakeContext& context) {
  std::vector<scalar::CellSet> walls;
  walls.reserve(scalar.walls.size());
  for (const Wall& wall : scalar.walls) walls.emplace_back(wall, layout, context.time(), context);
  std::vector<Layer> layers;
  for (const Entry<LayerSettings>& settings : scalar.resolved_layers()) {
    layers.emplace_back(settings, scalar, walls, layout, context);
  }
  return layers;
}

BakePlan ScalarBake::plan(const Bake& bake, const BakeContext& context) const {
  scalar::review(scalar, bake, context);
  const GridLayout grid = layout_of(bake, 1);
  const Table<LayerSettings> layers = scalar.resolved_layers();
  const double count = double(layers.size());
  const double bytes_a_cell =
      count * kLayerBytes + (scalar.mode == ScalarMode::kTicks ? count * kTickingBytes : kSolverBytes);

  BakePlan result{
      .parts = {{"receptors", {}}, {"walls", {grid}}},
      .working_bytes = scalar::Sources::most_bytes(scalar, grid, context) +
                       bytes_a_cell * scalar::Lattice::array_size_for(grid),
      .reads_time = scalar.follows_time() || has_tracks(scalar),
      .resumes = scalar.follows_time(),
      .lead_in = scalar.follows_time() ? std::max(context.time() * context.frame_rate(), 1.0) : 1};
  const std::string walls = scalar.walls.empty() ? "" : "walls";
  for (const auto& [name, settings] : layers) {
    const LayerParts parts(name.text);
    const GridLayout layout = layer_layout(bake, settings);
    result.parts[parts.values] = {.layout = layout, .is_layer = true, .walls = walls};
    result.parts[parts.gradient] = {.layout = layout.with_channels(layout.dimensions), .walls = walls};
    result.parts[parts.opacity] = {.layout = layout, .is_opacity = true};
  }
  return result;
}

Baked ScalarBake::run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const {
  const GridLayout grid = layout_of(bake, 1);
  std::vector<Layer> layers = make_layers(scalar, grid, context);
  scalar::Sources sources(scalar, grid, context);
  const Table<LayerSettings> settings = scalar.resolved_layers();
  const auto is_wanted = [&](size_t layer) { return LayerParts(settings[layer].name.text).any_in(wanted); };
  Baked baked;
  if (scalar.mode == ScalarMode::kSteady) {
    run_steady(scalar, layers, sources, is_wanted, bake.provenance.location, context.progress(), baked);
    for (size_t l = 0; l < layers.size(); ++l) {
      if (is_wanted(l)) scalar::review_solution(scalar, layers[l], settings[l].name, bake, context);
    }
  } else {
    run_ticks(scalar, layers, sources, bake.provenance.location, context, baked);
  }

  const auto keep = [&](const std::string& part, const auto& make) {
    if (wanted.contains(part)) baked.grids[part] = std::make_shared<const Grid>(make());
  };
  if (wanted.contains("receptors")) baked.reports["receptors"] = sources.report(layers);
  keep("walls", [&] { return walls_of(layers.front(), grid); });
  for (size_t l = 0; l < layers.size(); ++l) {
    if (!is_wanted(l)) continue;
    const LayerParts parts(settings[l].name.text);
    const GridPtr values = baked.grids[parts.values] =
        remap_and_modulate(values_of(layers[l], layer_layout(bake, settings[l].value)), bake, context);
    keep(parts.gradient, [&] { return gradient_of(*values, layers[l]); });
    keep(parts.opacity, [&] { return scalar::opacity_of(*values, settings[l].value.ambient.value_or(0)); });
  }
  return baked;
}

}  // namespace

extern const BakeKind kScalar{"scalar", make_bake<ScalarBake>};

}  // namespace fieldbake
