#include "bake/scalar/review.h"

#include <fmt/core.h>

#include "bake/common.h"
#include "bake/scalar/image_mask.h"
#include "bake/scalar/maze.h"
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

std::optional<std::string> loss_in(const ImageMask& mask) {
  const std::optional<Pixel> pixel = mask.first_lost();
  if (!pixel) return std::nullopt;
  return fmt::format(
      "a line or dot at pixel ({}, {}) of its image, which is thinner than a cell; paint it wider, or use "
      "'size: [{}, {}]'",
      (*pixel)[0], (*pixel)[1], mask.size()[0], mask.size()[1]);
}

std::string_view why_empty(const Region& region) {
  if (region.position) return "it is outside the grid";
  if (region.box) return "its box is outside the grid, or lies between the cells' centres";
  if (region.image) return "no pixel of its image matches";
  return "its object is outside the grid, or too thin or open to hold a cell's centre";
}

/// What moves may leave the grid, or pass through a wall, for a while.
bool moves(const Region& region, const BakeContext& context) {
  return region.moves() || (region.object && context.moves(*region.object));
}

/// Warns of regions that do less than they seem to. Throws bad_input for those that do not suit the grid.
class RegionReview {
 public:
  RegionReview(const GridLayout& layout, const BakeContext& context) : layout_(layout), context_(context) {}

  void add_wall(const Wall& wall) {
    walls_.push_back(reviewed_cells(wall, "this wall", wall.provenance.location, layout_, context_));
  }

  /// After all the walls.
  void check_source(const Region& region, std::string_view kind, const Name& name) const {
    const std::string what = fmt::format("{} '{}'", kind, name.text);
    const CellSet cells = reviewed_cells(region, what, name.location, layout_, context_);
    const auto is_open = [&](Cell cell) {
      return std::ranges::none_of(walls_, [&](const CellSet& wall) { return wall.contains(cell); });
    };
    if (!moves(region, context_) && !cells.any_of(is_open) && !cells.is_empty()) {
      context_.warn(name.location, what + " is wholly inside a wall, where the field is always 0");
    }
  }

 private:
  const GridLayout& layout_;
  const BakeContext& context_;
  std::vector<CellSet> walls_;
};

}  // namespace

CellSet reviewed_cells(const Region& region, const std::string& what, const SourceLocation& location,
                       const GridLayout& layout, const BakeContext& context) {
  CellSet cells(region, layout, context.time(), context);
  if (const std::optional<std::string> loss =
          region.image ? loss_in(ImageMask(region, layout, context)) : std::nullopt) {
    context.warn(location, fmt::format("{} loses {}", what, *loss));
  } else if (!moves(region, context) && cells.is_empty()) {
    context.warn(location, fmt::format("{} holds no cell: {}", what, why_empty(region)));
  }
  return cells;
}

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
  std::vector<Diagnostic> errors;
  const auto attempt = [&](FunctionRef<void()> check) {
    try {
      check();
    } catch (const Error& error) {
      errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
    }
  };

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

  RegionReview regions(layout, context);
  for (const Wall& wall : scalar.walls) {
    attempt([&] { regions.add_wall(wall); });
    if (const auto* names = std::get_if<std::vector<Name>>(&wall.absorb)) {
      for (const Name& name : *names) attempt([&] { layer_number(scalar, &name, name.location); });
    }
  }
  for (const Entry<Emitter>& entry : scalar.emitters) {
    attempt([&] { values_by_layer(scalar, entry.value.value, entry.name.location); });
    attempt([&] { regions.check_source(entry.value, "emitter", entry.name); });
  }
  for (const Entry<Receptor>& entry : scalar.receptors) {
    attempt([&] { check_receptor(scalar, entry); });
    attempt([&] { regions.check_source(entry.value, "receptor", entry.name); });
  }
  if (!errors.empty()) throw Error(Fault::kInput, std::move(errors));
}

}  // namespace fieldbake::scalar
