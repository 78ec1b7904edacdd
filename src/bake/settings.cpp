#include "bake/settings.h"

#include <fmt/core.h>

#include "bake/bake.h"

namespace fieldbake {

Box Bounds::box() const { return {min.values, {max[0], max[1], max.count == 3 ? max[2] : 1}}; }

void Bounds::describe(Keys& keys) {
  keys.add("min", min, "The lowest corner.").required().within(-1e12, 1e12);
  keys.add("max", max, "The highest corner.").required().within(-1e12, 1e12);
  keys.add_rule([this](Review& review) {
    if (min.count != max.count) return review.reject("max", "'min' and 'max' need as many numbers each");
    if (smallest(box().size()) <= 0) review.reject("max", "'max' must be above 'min' on every axis");
  });
}

void Bake::describe(Keys& keys) {
  keys.add_kind("type", type, bake_kinds(), "What to compute.");
  keys.add("size", size, "Cells along each axis: two numbers or three. With `fit`, one is the longest side.")
      .count(1, 3)
      .whole()
      .within(1, kMostCells - 1);
  keys.add("bounds", bounds, "Where the grid lies.").by_default("0 to size");
  keys.add("plane", plane, "The world axes that a 2D grid lies along.").by_default("xz");
  keys.add("remap", remap,
           "Maps one-channel values, {in: out, ...}: linear between, constant past the ends.");
  keys.add("modulate", modulate, "A one-channel bake to multiply by, after `remap`.");
  keys.add_rule([this](Review& review) {
    if (!size) return;
    if (size->count == 1) {
      if (!review.has("fit"))
        review.reject("size", "'size' needs a list of 2 or 3 numbers, such as [64, 64]");
      return;
    }
    const double cells = (*size)[0] * (*size)[1] * (size->count == 3 ? (*size)[2] : 1);
    if (cells > kMostCells) {
      review.reject("size", fmt::format("{:.0f} cells are over the limit of 2^31 for a grid", cells));
    }
    if (bounds && bounds->min.count != size->count) {
      review.reject("bounds", fmt::format("the grid is {0}D, so its corners need {0} numbers", size->count));
    }
  });
}

}  // namespace fieldbake
