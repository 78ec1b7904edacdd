#include "bake/noise/warp.h"

#include "bake/noise/sheet.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

#include "bake/noise/lattice.inl"
#include "bake/noise/strip.inl"

#include "bake/noise/simplex.inl"
#include "bake/noise/worley.inl"

using Keys = KeyLanes<double>;
using Point = Gradient<double>;

/// A whole number's part in a key. Negative ones wrap.
HWY_INLINE Keys key_of(Doubles whole, int axis) {
  return times(bit_cast<uint64_t>(whole + 0x1.8p52), kKeyStrides[axis]);
}

/// One octave, at points given in lattice cells from the bounds' lowest corner.
template <int kDimensions>
class PointNoise {
 public:
  PointNoise(const Fractal& fractal, const Octave& octave)
      : kind_(fractal.kind), octave_(octave), lattice_(octave, fractal.progress) {
    for (int axis = 0; axis < kDimensions; ++axis) {
      corner_[axis] = lattice_modulo(octave.corner[axis].whole, octave.period[axis]);
      if (kind_ != NoiseKind::kSimplex) continue;
      LatticeAxis<double> at_corner;
      at_corner.locate(fractal, octave, axis, std::array{0.0}, 1);
      slanted_key_ += at_corner.below[0] + at_corner.slant_key[0];
      slant_ += at_corner.slant_fraction[0] - kSimplexSlant<kDimensions> * octave.corner[axis].fraction;
    }
  }

  HWY_INLINE Doubles operator()(Point q) const {
    for (int axis = 0; axis < kDimensions; ++axis) q[axis] += octave_.corner[axis].fraction;
    if (kind_ == NoiseKind::kSimplex) return slanted(q);

    NeighbourKeys<double> keys;
    keys[2].fill(uint64_t{0});
    for (int axis = 0; axis < kDimensions; ++axis) {
      const Doubles whole = floor(q[axis]);
      q[axis] -= whole;
      const double period = octave_.period[axis];
      for (int side = 0; side < 3; ++side) {
        const Doubles cell = whole + (corner_[axis] + side - 1);
        keys[axis][side] =
            key_of(period > 0 ? cell - period * floor((cell + 0.5) * (1 / period)) : cell, axis);
      }
    }
    return kind_ == NoiseKind::kWorley ? scattered(keys, q) : cubic(keys, q);
  }

 private:
  HWY_INLINE Doubles cubic(const NeighbourKeys<double>& keys, const Point& t) const {
    Point fades;
    for (int axis = 0; axis < kDimensions; ++axis) {
      fades[axis] = t[axis] * t[axis] * t[axis] * (t[axis] * (t[axis] * 6 - 15) + 10);
    }
    Doubles sum = 0.0;
#pragma GCC unroll 1
    for (int corner = 0; corner < 1 << kDimensions; ++corner) {
      Keys key = uint64_t{0};
      Doubles weight = 1.0;
      Point away{0.0, 0.0, 0.0};
#pragma GCC unroll 3
      for (int axis = 0; axis < kDimensions; ++axis) {
        const int side = corner >> axis & 1;
        key += keys[axis][1 + side];
        weight *= side == 1 ? fades[axis] : 1 - fades[axis];
        away[axis] = t[axis] - side;
      }
      if (kind_ == NoiseKind::kValue) {
        sum += weight * lattice_.value(key);
      } else {
        const Point g = lattice_.template gradient<kDimensions>(key);
        sum += weight * (g[0] * away[0] + g[1] * away[1] + g[2] * away[2]);
      }
    }
    return sum * (1 / cubic_peak(kind_, kDimensions));
  }

  HWY_INLINE Doubles scattered(const NeighbourKeys<double>& keys, const Point& t) const {
    Doubles nearest2 = 1.0;
    visit_points<double, kDimensions>(lattice_, keys, [&](const Point& point) HWY_ATTR {
      const Doubles x = point[0] - t[0], y = point[1] - t[1], z = point[2] - t[2];
      nearest2 = min(x * x + y * y + z * z, nearest2);
    });
    return worley_value(nearest2);
  }

  HWY_INLINE Doubles slanted(Point q) const {
    const Doubles slant = (q[0] + q[1] + q[2]) * kSimplexSlant<kDimensions> + slant_;
    Keys key = slanted_key_;
    for (int axis = 0; axis < kDimensions; ++axis) {
      const Doubles whole = floor(q[axis] + slant);
      q[axis] = q[axis] + slant - whole;
      key += key_of(whole, axis);
    }
    return simplex<double, kDimensions>(lattice_, key, q).value * kSimplexScale<kDimensions>;
  }

  NoiseKind kind_;
  const Octave& octave_;
  Lattice<double> lattice_;
  Vec3 corner_;  ///< the lattice cell that holds the bounds' lowest corner
  uint64_t slanted_key_ = 0;
  double slant_ = 0;
};

template <int kDimensions>
void sum_at(const Fractal& fractal, const std::array<const double*, 3>& points, size_t count, double* sums) {
  std::fill_n(sums, count, 0);
  for (const Octave& octave : fractal.octaves) {
    const PointNoise<kDimensions> noise(fractal, octave);
    for (size_t at = 0; at < count; at += Doubles::kCount) {
      Point q{0.0, 0.0, 0.0};
      for (int axis = 0; axis < kDimensions; ++axis) {
        q[axis] = Doubles::load(points[axis] + at) * octave.frequency[axis];
      }
      Doubles n = clamp(noise(q), -1, 1);
      if (fractal.fold != FractalKind::kFbm) {
        n = (2 * abs(n) - 1) * (fractal.fold == FractalKind::kBillow ? 1 : -1);
      }
      (Doubles::load(sums + at) + n * (octave.weight * fractal.amplitude)).store(sums + at);
    }
  }
}

}  // namespace

/// Points are in metres from the bounds' lowest corner, and fill whole vectors.
void sum_points(const Fractal& fractal, const std::array<const double*, 3>& points, size_t count,
                double* sums) {
  (fractal.dimensions == 3 ? sum_at<3> : sum_at<2>)(fractal, points, count, sums);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

Warp::Warp(const NoiseSettings& noise, double strength, const GridLayout& layout, double time) {
  NoiseSettings shift = noise;
  shift.kind = NoiseKind::kPerlin;
  shift.fractal = FractalKind::kFbm;
  shift.octaves = 1;
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    shift.seed = int64_t(digest_of("warp").then(noise.seed).then(axis).low);
    // Perlin noise is 0 at whole coordinates, so each axis has them elsewhere.
    Fractal& fractal = shifts.emplace_back(fractal_of(shift, layout, time, 0.25 * (axis + 1)));
    fractal.amplitude = strength / fractal.octaves[0].frequency[axis];
  }
}

void fill_warped(const Fractal& fractal, const Warp& warp, const Block& block, Grid& grid) {
  const auto [width, height, depth] = block.size;
  const GridLayout& layout = grid.layout;
  const std::array centres{block.centres(layout, 0), block.centres(layout, 1), block.centres(layout, 2)};
  std::vector<SheetNoise<double>> shifts;
  shifts.reserve(warp.shifts.size());
  for (const Fractal& shift : warp.shifts) shifts.emplace_back(shift, centres[0], centres[1]);
  Sheet<double> sums(width, height);
  std::array points{sums, sums, sums};

  for (int k = 0; k < depth; ++k) {
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      shifts[axis].evaluate(centres[2][k], {&points[axis]});
      for (int j = 0; j < height; ++j) {
        for (int i = 0; i < width; ++i) {
          points[axis][j][i] += centres[axis][axis == 0 ? i : axis == 1 ? j : k];
        }
      }
    }
    FIELDBAKE_DISPATCH(sum_points)
    (fractal, {points[0][0], points[1][0], points[2][0]}, padded(width) * height, sums[0]);
    for (int j = 0; j < height; ++j) {
      std::copy_n(sums[j], width, grid.at(block.first[0], block.first[1] + j, block.first[2] + k));
    }
  }
}

}  // namespace fieldbake
#endif
