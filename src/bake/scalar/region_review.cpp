#include "bake/scalar/region_review.h"

#include <fmt/core.h>

#include "bake/coverage.h"
#include "bake/scalar/image_mask.h"
#include "core/text.h"

namespace fieldbake::scalar {
namespace {

/// Walls may stand on a grid's plane, but what covers this much of it is a floor.
constexpr double kFloorShare = 0.5;

bool is_jpeg(const std::filesystem::path& file) {
  return extension_of(file) == ".jpg" || extension_of(file) == ".jpeg";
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

}  // namespace

bool is_moving(const Region& region, const BakeContext& context) {
  return region.moves() || (region.object && context.moves(*region.object));
}

void RegionReview::add_wall(const Region& wall) {
  walls_.push_back(reviewed_cells(wall, "this wall", wall.provenance.location, layout_, context_));
}

void RegionReview::add_barrier(const Region& wall) {
  if (!wall.object && !wall.box) return add_wall(wall);
  if (wall.object) review_cut(*wall.object, kFloorShare, layout_, context_);
  const Solid* solid = wall.object ? &context_.solid(*wall.object) : nullptr;
  if (!solid || solid->is_closed()) walls_.emplace_back(wall, layout_, context_.time(), context_);

  const auto corner = [&](const Track& point) {
    return layout_.world_from_grid(grid_point(point.at(context_.time()), layout_));
  };
  const Box box = solid ? solid->bounds() : Box{corner(wall.box->min), corner(wall.box->max)};
  const Box near = layout_.bounds.grown(layout_.cell_size().x / 2);
  const Vec3 overlap =
      min(box.max, layout_.world_from_grid(near.max)) - max(box.min, layout_.world_from_grid(near.min));
  if (smallest(overlap) < -1e-4 * layout_.cell_size().x && !is_moving(wall, context_)) {
    context_.warn(wall.provenance.location,
                  layout_.dimensions == 3 || !solid
                      ? "this wall does nothing: it is outside the grid"
                      : "this wall does nothing: it is outside the grid, which lies in "
                        "a plane through the world's origin");
  }
}

void RegionReview::check_source(const Region& region, const std::string& what,
                                const SourceLocation& location) const {
  const CellSet cells = reviewed_cells(region, what, location, layout_, context_);
  const auto is_open = [&](Cell cell) {
    return std::ranges::none_of(walls_, [&](const CellSet& wall) { return wall.contains(cell); });
  };
  // What moves may leave the grid, or pass through a wall, for a while.
  if (!is_moving(region, context_) && !cells.any_of(is_open) && !cells.is_empty()) {
    context_.warn(location, what + " is wholly inside a wall, where the field is always 0");
  }
}

CellSet reviewed_cells(const Region& region, const std::string& what, const SourceLocation& location,
                       const GridLayout& layout, const BakeContext& context) {
  CellSet cells(region, layout, context.time(), context);
  if (region.object) review_cut(*region.object, kFloorShare, layout, context);
  if (region.image && region.color && is_jpeg(region.image->path)) {
    context.warn(
        location,
        fmt::format("{} picks a 'color' from a JPEG, which keeps no colour exactly; save it as a PNG", what));
  }
  if (const std::optional<std::string> loss =
          region.image ? loss_in(ImageMask(region, layout, context)) : std::nullopt) {
    context.warn(location, fmt::format("{} loses {}", what, *loss));
  } else if (!is_moving(region, context) && cells.is_empty()) {
    context.warn(location, fmt::format("{} holds no cell: {}", what, why_empty(region)));
  }
  return cells;
}

}  // namespace fieldbake::scalar
