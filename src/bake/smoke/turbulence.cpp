#include "bake/smoke/turbulence.h"

#include "bake/curl/velocity.h"
#include "core/random.h"
#include "simd/maths.h"

namespace fieldbake::fluid {
namespace {

constexpr double kPatternsASecond = 2;

/// The wavelength at which the curl of Perlin noise is strongest, in its own cells.
constexpr double kNoiseCellsAnEddy = 1.3;

/// The grid cannot carry eddies of fewer cells.
constexpr double kSmallestEddy = 4;

Velocity make_pattern(const GridLayout& layout, double eddy_size, uint64_t seed, const BakeContext& context) {
  // In units of the shortest side of a cell, so that the scene's scale does not matter.
  const MacGrid grid(layout);
  const double eddy =
      std::clamp(eddy_size / layout.cell_size().x * grid.sides.x, kSmallestEddy * largest(grid.sides), 1e6);
  const Bake cells{.size = Tuple{layout.counts(), grid.dimensions},
                   .bounds = Bounds{{{}, grid.dimensions}, {layout.counts() * grid.sides, grid.dimensions}}};
  // Perlin noise is 0 on its lattice, so each pattern moves that.
  const CurlSettings curl{.noise = {.seed = int64_t(seed >> 33),
                                    .frequency = Tuple{{kNoiseCellsAnEddy / eddy}, 1},
                                    .offset = Tuple{{unit_from_bits(scramble(seed))}, 1}}};
  const Wind wind(curl, cells, context);

  Velocity centres = grid.at_rest();
  const double squares = sum_over_blocks(wind.layout, {}, [&](const Block& block) {
    double sum = 0;
    visit_velocity(wind, std::nullopt, block, [&](int j, int k, std::span<const Vec3> row) {
      int at = grid.index({block.first[0], block.first[1] + j, block.first[2] + k});
      for (const Vec3& velocity : row) {
        for (int axis = 0; axis < grid.dimensions; ++axis) centres[axis][at] = float(velocity[axis]);
        sum += dot(velocity, velocity);
        ++at;
      }
    });
    return sum;
  });
  const auto scale = float(squares > 0 ? std::sqrt(double(layout.cells()) / squares) : 0);
  grid.for_each_cell([&](Cell, int at) {
    for (int axis = 0; axis < grid.dimensions; ++axis) centres[axis][at] *= scale;
  });
  return centres;
}

}  // namespace

Stirring Turbulence::at(double elapsed, double eddy_size, int64_t seed, const BakeContext& context) {
  const double position = elapsed * kPatternsASecond, whole = std::floor(position);
  const maths::SinCos turn = maths::sin_cos_turns((position - whole) / 4);
  Stirring stirring{.weights = {turn.cos, turn.sin}};
  for (const int later : {0, 1}) {
    const uint64_t number = uint64_t(whole) + later, own_seed = scramble(scramble(uint64_t(seed)) + number);
    Pattern& pattern = patterns_[number % 2];
    if (const Digest key = Digest().then(own_seed).then(eddy_size); std::exchange(pattern.key, key) != key) {
      pattern.centres = make_pattern(setup_.layout, eddy_size, own_seed, context);
    }
    stirring.patterns[later] = &pattern.centres;
  }
  return stirring;
}

}  // namespace fieldbake::fluid
