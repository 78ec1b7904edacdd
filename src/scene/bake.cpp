#include "scene/bake.h"

#include <fmt/core.h>

#include "scene/keys.h"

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

void DistanceBake::describe(Keys& keys) {
  keys.add("objects", objects, "The objects to measure from; the distance is negative inside them.")
      .required();
}

void FileBake::describe(Keys& keys) {
  keys.add("path", path, "A grid file, or a picture taken as data.").required();
  keys.add("axes", axes, "The axes that the file is in.")
      .by_default("unreal for .fga, unity for .vf, else y-up");
  keys.add("flip_y", flip_y, "Whether the file's y axis and y component are mirrored.");
  keys.add("columns", columns, "The columns of an atlas, which also needs `size`.").at_least(1);
  keys.add("range", range, "What a picture's black and white stand for.").by_default("[0, 1]");
  keys.add("channels", channels, "The channels to take, such as [A] or [R, G].")
      .by_default("all but filling");
  keys.add("name", name, "The grid to take from a .vdb with several.");
  keys.add("tile", tile, "Whether the grid repeats outside its bounds.");
}

void AdvectBake::describe(Keys& keys) {
  keys.add("bake", bake, "The source; it also gives the default size and bounds.").required();
  keys.add("by", by, "The wind, in metres a second.").required();
  keys.add("duration", duration, "Seconds that each cell goes upwind.").required().within(0, 1e9);
  keys.add("trail", trail,
           "Takes the largest value on the way, faded with time, and not the one at the end.");
}

void Bake::describe(Keys& keys) {
  keys.add_kind("type", type, "What to compute.").required();
  keys.add("size", size, "Cells along each axis: two numbers or three.").whole().within(1, kMostCells - 1);
  keys.add("bounds", bounds, "Where the grid lies.").by_default("0 to size");
  keys.add("plane", plane, "The world axes that a 2D grid lies along.").by_default("xz");
  keys.add("remap", remap,
           "Maps one-channel values, {in: out, ...}: linear between, constant past the ends.");
  keys.add("modulate", modulate, "A one-channel bake to multiply by, after `remap`.");
  keys.add_rule([this](Review& review) {
    if (!size) return;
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
