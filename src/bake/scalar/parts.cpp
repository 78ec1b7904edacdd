#include "bake/scalar/parts.h"

namespace fieldbake::scalar {
namespace {

/// `value_at` takes an index of the lattice.
template <class ValueAt>
Grid from_lattice(const Lattice& lattice, const GridLayout& layout, const ValueAt& value_at) {
  Grid grid(layout);
  lattice.for_each_row([&](Cell first) {
    float* row = grid.at(0, first[1], first[2]);
    for (int i = 0, at = lattice.index(first); i < lattice.size[0]; ++i) row[i] = float(value_at(at + i));
  });
  return grid;
}

}  // namespace

Grid values_of(const Layer& layer, const GridLayout& layout) {
  return from_lattice(layer.lattice, layout, [&](int at) { return layer.values[at]; });
}

Grid walls_of(const Layer& layer, const GridLayout& layout) {
  return from_lattice(layer.lattice, layout, [&](int at) { return (layer.links[at] & kOpen) == 0; });
}

/// It sums the rise to either side, and so rounds otherwise than bake/gradient.h does. Using that here would
/// change baked values, which must stay equal across releases.
Grid gradient_of(const Grid& values, const Layer& layer) {
  const GridLayout& layout = values.layout;
  const Vec3 h = layout.cell_size();
  const auto is_open = [&](Cell cell) { return (layer.links[layer.lattice.index(cell)] & kOpen) != 0; };
  const auto slope = [&](Cell cell, int axis) {
    double rise = 0;
    int run = 0;
    for (const int side : {-1, 1}) {
      Cell other = cell;
      other[axis] += side;
      if (layout.tiles) other[axis] = (other[axis] + layout.size[axis]) % layout.size[axis];
      if (!is_open(other)) continue;
      rise +=
          side * (double(*values.at(other[0], other[1], other[2])) - *values.at(cell[0], cell[1], cell[2]));
      ++run;
    }
    return run > 0 ? rise / (run * h[axis]) : 0;
  };

  Grid gradient(layout.with_channels(layout.dimensions));
  layer.lattice.for_each_row([&](Cell cell) {
    for (; cell[0] < layout.size[0]; ++cell[0]) {
      float* vector = gradient.at(cell[0], cell[1], cell[2]);
      for (int axis = 0; axis < layout.dimensions; ++axis)
        vector[axis] = is_open(cell) ? float(slope(cell, axis)) : 0;
    }
  });
  return gradient;
}

Grid opacity_of(const Grid& values, double ambient) {
  Grid opacity = values;
  for (float& value : opacity.values) value = float(1 - std::clamp(value + ambient, 0.0, 1.0));
  return opacity;
}

}  // namespace fieldbake::scalar
