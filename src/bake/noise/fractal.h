// Noise settings worked out for one grid and one time: where each octave's lattice lies, and what it weighs.
#pragma once

#include "bake/noise/settings.h"
#include "core/grid.h"

namespace fieldbake {

/// A lattice coordinate in two parts, so that a large whole part costs the fraction none of its digits.
struct Split {
  double whole = 0, fraction = 0;

  Split operator+(double x) const {
    const double sum = fraction + x, carry = std::floor(sum);
    return {whole + carry, sum - carry};
  }
};

struct Octave {
  Vec3 frequency;                    ///< lattice cells a metre
  std::array<Split, 3> corner;       ///< the lattice coordinates of the bounds' lowest corner
  Vec3 period;                       ///< in lattice cells; 0 if it does not tile
  double weight;                     ///< its share of the gains
  std::array<uint32_t, 2> patterns;  ///< the seeds of the pattern that it leaves, and of the next
};

struct Fractal {
  NoiseKind kind;
  FractalKind fold;
  int dimensions;
  double amplitude;
  double progress;  ///< from one pattern to the next, 0 to 1
  std::vector<Octave> octaves;
};

/// The first octave's cells a metre along each axis, before tiling rounds them.
Vec3 frequency_of(const NoiseSettings& noise, const GridLayout& layout);

/// `shift` is added to every coordinate of the offset.
Fractal fractal_of(const NoiseSettings& noise, const GridLayout& layout, double time, double shift = 0);

inline bool evolves(const NoiseSettings& noise) { return noise.evolve > 0 || noise.loop; }

/// Throws bad_input unless `numbers`, the value of `key`, has one number, or one for each of the grid's axes.
void check_axes(const std::optional<Tuple>& numbers, std::string_view key, const GridLayout& layout,
                const SourceLocation& location);

/// Throws bad_input unless the settings suit the grid.
void check_noise(const NoiseSettings& noise, const GridLayout& layout, const SourceLocation& location);

}  // namespace fieldbake
