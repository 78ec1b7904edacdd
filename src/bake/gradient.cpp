#include "bake/gradient.h"

#include "bake/common.h"
#include "core/parallel.h"

namespace fieldbake {

Grid gradient_of(const Grid& values, const uint8_t* closed) {
  const GridLayout& layout = values.layout;
  const Vec3 h = layout.cell_size();
  const std::array<size_t, 3> steps{1, layout.index(0, 1, 0), layout.index(0, 0, 1)};
  const auto slope = [&](size_t at, int along, int axis) {
    const int last = layout.size[axis] - 1;
    const size_t across = layout.tiles ? last * steps[axis] : 0;
    size_t before = along > 0 ? at - steps[axis] : at + across;
    size_t after = along < last ? at + steps[axis] : at - across;
    if (closed && closed[before]) before = at;
    if (closed && closed[after]) after = at;
    const int run = (before != at ? 1 : 0) + (after != at ? 1 : 0);
    return run > 0 ? float((double(values.values[after]) - values.values[before]) / (run * h[axis])) : 0;
  };

  Grid gradient(layout.with_channels(layout.dimensions));
  parallel_for(layout.cells() / steps[1], 1 + 16384 / steps[1], [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      size_t at = row * steps[1];
      for (std::array<int, 3> cell = cell_at(at, layout); cell[0] < layout.size[0]; ++cell[0], ++at) {
        for (int axis = 0; axis < layout.dimensions; ++axis) {
          gradient.values[at * layout.dimensions + axis] =
              closed && closed[at] ? 0 : slope(at, cell[axis], axis);
        }
      }
    }
  });
  return gradient;
}

void plan_gradients(BakePlan& plan) {
  std::map<std::string, PartPlan> gradients;
  for (const auto& [name, part] : plan.parts) {
    if (!part.layout || part.layout->channels != 1) continue;
    gradients[gradient_part(name)] = {.layout = part.layout->with_channels(part.layout->dimensions),
                                      .walls = part.walls,
                                      .gradient_of = name};
  }
  plan.parts.merge(gradients);
}

void bake_gradients(const BakePlan& plan, const PartNames& wanted, Baked& baked) {
  for (const std::string& name : wanted) {
    if (const std::optional<std::string>& source = plan.parts.at(name).gradient_of) {
      baked.grids[name] = std::make_shared<const Grid>(gradient_of(*baked.grids.at(*source)));
    }
  }
}

}  // namespace fieldbake
