#include "bake/scalar/layer.h"

#include <fmt/core.h>

#include "simd/maths.h"

namespace fieldbake::scalar {
namespace {

/// What a cell does to the links around it.
constexpr uint8_t kStopsDiagonals = 1, kCutsLinks = 2;

/// A cell that conducts less than this share of the best one does not conduct.
constexpr double kLeastConductivity = 1e-20;

bool absorbs(const Wall& wall, const std::string& layer) {
  return match(
      wall.absorb, [](bool all) { return all; },
      [&](const std::vector<Name>& names) {
        return std::any_of(names.begin(), names.end(), [&](const Name& name) { return name.text == layer; });
      });
}

/// k (cosh x - 1), where k is the weight of the neighbours in the planes before and behind a cell.
double decay_for(double decay_length, const GridLayout& layout) {
  // Past 50, a pinned cell's neighbours hold under 1e-21 of its value either way.
  const double x = std::min(layout.cell_size().x / decay_length, 50.0);
  const double k = layout.dimensions == 3 ? 50.0 / 98 : 10.0 / 16;
  return k * maths::exp(x) * square(x * maths::mean_decay(x)) / 2;
}

/// Marks the cells that do not conduct in `kinds`.
Buffer<float> resistance_from(const BakeRef& ref, const Grid& conductivity, const GridLayout& layout,
                              const Lattice& lattice, Buffer<uint8_t>& kinds) {
  double best = 0;
  for (const float value : conductivity.values) {
    if (!(value >= 0 && std::isfinite(value))) {
      throw bad_input(ref.location,
                      fmt::format("'conductivity' must be finite and not negative, but '{}' holds "
                                  "{:g}; 'remap' can limit it",
                                  ref.text, value));
    }
    best = std::max<double>(best, value);
  }
  if (best == 0)
    throw bad_input(ref.location, fmt::format("the conductivity '{}' is 0 everywhere", ref.text));

  // Interpolating at a cell's own centre can leave a trace of its neighbour, which would make a 0 leak.
  // A map with these cells is read as it is, whichever plane it lies in.
  const GridLayout& other = conductivity.layout;
  const bool same_cells =
      other.size == layout.size && other.bounds == layout.bounds && other.dimensions == layout.dimensions;
  Buffer<float> resistance(lattice.array_size, 0.0F);
  lattice.for_each_row([&](Cell cell) {
    for (; cell[0] < lattice.size[0]; ++cell[0]) {
      const auto [i, j, k] = cell;
      const double value =
          same_cells ? *conductivity.at(i, j, k)
                     : sample_world(conductivity, layout.world_from_grid(layout.centre(i, j, k)))[0];
      if (value > best * kLeastConductivity) {
        resistance[lattice.index(cell)] = float(best / value);
      } else {
        kinds[lattice.index(cell)] |= kCutsLinks;
      }
    }
  });
  return resistance;
}

/// For each neighbour, the bits of the other neighbours in the block that the link to it spans.
std::vector<uint32_t> spanned_blocks(const std::vector<Neighbour>& neighbours) {
  std::vector<uint32_t> blocks(neighbours.size());
  for (size_t n = 0; n < neighbours.size(); ++n) {
    for (size_t other = 0; other < n; ++other) {
      const Cell &far = neighbours[n].offset, &near = neighbours[other].offset;
      const auto on_the_way = [&](int axis) { return near[axis] == 0 || near[axis] == far[axis]; };
      if (on_the_way(0) && on_the_way(1) && on_the_way(2)) blocks[n] |= 1U << other;
    }
  }
  return blocks;
}

Buffer<uint32_t> links_between(const Buffer<uint8_t>& kinds, const Lattice& lattice) {
  const std::vector<Neighbour>& neighbours = lattice.neighbours;
  const std::vector<uint32_t> blocks = spanned_blocks(neighbours);
  const uint32_t all_links = (1U << neighbours.size()) - 1;
  const auto links_of = [&](const uint8_t* kind) -> uint32_t {
    if (*kind & kStopsDiagonals) return 0;
    if (*kind & kCutsLinks) return kOpen | kFree;
    uint32_t walls = 0, cut = 0;
    for (size_t n = 0; n < neighbours.size(); ++n) {
      const uint8_t other = kind[neighbours[n].step];
      cut |= uint32_t(((other & kCutsLinks) | (walls & blocks[n])) != 0) << n;
      walls |= uint32_t(other & kStopsDiagonals) << n;
    }
    return kOpen | kFree | (all_links & ~cut);
  };

  Buffer<uint32_t> links(lattice.array_size, 0);
  const int depth = lattice.dimensions - 2;
  lattice.for_each_row([&](Cell first) {
    const auto across_the_row = [&](int at) {
      int any = 0;
      for (int z = -depth; z <= depth; ++z) {
        const uint8_t* middle = &kinds[at + z * lattice.slice];
        any |= middle[-lattice.row] | middle[0] | middle[lattice.row];
      }
      return any;
    };
    // Most cells have nothing near them, which a window that slides along the row tells quickly.
    const int begin = lattice.index(first);
    int behind = across_the_row(begin - 1), here = across_the_row(begin);
    for (int at = begin; at < begin + lattice.size[0]; ++at) {
      const int ahead = across_the_row(at + 1);
      links[at] = (behind | here | ahead) != 0 ? links_of(&kinds[at]) : kOpen | kFree | all_links;
      behind = std::exchange(here, ahead);
    }
  });
  return links;
}

}  // namespace

Layer::Layer(const Entry<LayerSettings>& settings, const ScalarSettings& bake,
             const std::vector<CellSet>& walls, const GridLayout& layout, const BakeContext& context)
    : lattice(layout),
      decay(settings.value.decay_length ? decay_for(*settings.value.decay_length, layout) : 0),
      clamp(settings.value.clamp.value_or(Interval{-kInfinity, kInfinity})),
      values(lattice.array_size, 0.0) {
  Buffer<uint8_t> kinds(lattice.array_size, 0);
  for (size_t w = 0; w < walls.size(); ++w) {
    const uint8_t kind = kStopsDiagonals | (absorbs(bake.walls[w], settings.name.text) ? 0 : kCutsLinks);
    walls[w].for_each_in_parallel([&](Cell cell) { kinds[lattice.index(cell)] = kind; });
  }
  if (const std::optional<BakeRef>& ref = settings.value.conductivity) {
    resistance = resistance_from(*ref, context.grid(*ref), layout, lattice, kinds);
  }
  if (settings.value.border == Border::kInsulate) {
    for (const Ghost& ghost : lattice.ghosts()) kinds[ghost.index] = kCutsLinks;
  } else if (settings.value.border == Border::kWrap) {
    ghosts = lattice.ghosts();
    copy_to_ghosts(ghosts, kinds.data());
    if (!resistance.empty()) copy_to_ghosts(ghosts, resistance.data());
  }
  links = links_between(kinds, lattice);
}

void Layer::pin(const std::vector<Emission>& emissions) {
  for (const int cell : pinned) links[cell] |= kFree;
  pinned.clear();

  std::vector<std::pair<int, double>> earlier_values;
  for (const Emission& emission : emissions) {
    for (const int cell : emission.cells) {
      if (links[cell] & kFree) {
        links[cell] &= ~kFree;
        earlier_values.emplace_back(cell, std::exchange(values[cell], emission.value));
      } else if (links[cell] & kOpen) {
        values[cell] += emission.value;
      }
    }
  }
  for (const auto& [cell, earlier] : earlier_values) {
    values[cell] = std::clamp(values[cell], clamp.low, clamp.high);
    if (values[cell] != 0) {
      pinned.push_back(cell);
    } else {
      values[cell] = earlier;
      links[cell] |= kFree;
    }
  }
}

Interval Layer::pinned_range() const {
  Interval range{0, 0};
  for (const int cell : pinned)
    range = {std::min(range.low, values[cell]), std::max(range.high, values[cell])};
  return range;
}

}  // namespace fieldbake::scalar
