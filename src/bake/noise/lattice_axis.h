// Where the points along one axis fall in one octave's lattice. This is worked out in double, once for a
// whole row or column, so the kernels see only whole keys and small fractions however far out the points are.
#pragma once

#include "bake/noise/fractal.h"

namespace fieldbake {

/// Names a lattice point: the sum of its coordinates times kKeyStrides. Only the low 32 bits count, but it is
/// as wide as T, so that their vectors have as many lanes.
template <class T>
using LatticeKey = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
/// Large, odd and unrelated, to spread nearby points over all the keys.
inline constexpr std::array<uint32_t, 3> kKeyStrides{0x8da6b343, 0xd8163841, 0xcb1ab31f};

/// The weight of the farther lattice point, with no step in slope or curvature at either end (Perlin 2002).
constexpr double fade(double t) { return t * t * t * (t * (t * 6 - 15) + 10); }

/// With unit gradients, Perlin noise reaches half a cell's diagonal at most.
inline double cubic_peak(NoiseKind kind, int dimensions) {
  return kind == NoiseKind::kValue ? 1 : std::sqrt(double(dimensions)) / 2;
}

/// Simplex noise slants its lattice by adding this share of each coordinate to all of them.
template <int kDimensions>
inline constexpr double kSimplexSlant = kDimensions == 3 ? 1.0 / 3 : (std::numbers::sqrt3 - 1) / 2;

/// A whole number, from 0 up to `period`, or up to 2^32 if that is 0.
double lattice_modulo(double n, double period);

template <class T>
struct LatticeAxis {
  std::vector<LatticeKey<T>> below;  ///< this axis's part in the key of the lattice plane under each point
  std::vector<T> fraction;           ///< past that plane

  // For the kinds with a cubic lattice:
  std::vector<LatticeKey<T>> before;  ///< the plane before `below`; only for Worley noise
  std::vector<LatticeKey<T>> above;   ///< the next plane, which a tile wraps
  std::vector<T> fade, fade_slope;

  // For simplex noise, this axis's share of the slant:
  std::vector<LatticeKey<T>> slant_key;
  std::vector<T> slant_fraction;

  /// `points` are in metres from the bounds' lowest corner. Tables are padded with zeros to `length`.
  void locate(const Fractal& fractal, const Octave& octave, int axis, std::span<const double> points,
              size_t length);
};

template <class T>
using LatticeAxes = std::array<LatticeAxis<T>, 3>;

}  // namespace fieldbake
