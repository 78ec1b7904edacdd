// Fractal noise on a rectangle of points at one z, which is how the kernels share their work.
#pragma once

#include "bake/noise/lattice_axis.h"
#include "simd/instruction_set.h"

namespace fieldbake {

/// A number for each point of a rectangle. Rows are padded to whole vectors.
template <class T>
class Sheet {
 public:
  Sheet() = default;
  Sheet(size_t width, size_t height) : stride_(padded(width)), values_(stride_ * height, T(0)) {}

  T* operator[](size_t row) { return &values_[row * stride_]; }
  const T* operator[](size_t row) const { return &values_[row * stride_]; }

 private:
  size_t stride_ = 0;
  Buffer<T> values_;
};

/// Where to put the value, then its slopes a metre along x, y and z. Those that are null are not computed.
template <class T>
using SheetParts = std::array<Sheet<T>*, 4>;

/// The numbers that a line of a cubic lattice comes to, once it is blended along x.
inline constexpr int kLineTerms = 6;

template <class T>
struct OctaveTables {
  LatticeAxes<T> axes;
  Buffer<T> lines;  ///< kept from slice to slice, in the order of their use; empty if they are not kept
  size_t kept_per_column = 0;
  bool has_lines = false;  ///< whether they are those of this slice
};

/// In float, or in double where close values are to be subtracted.
template <class T>
class SheetNoise {
 public:
  /// Columns, rows and z are in metres from the bounds' lowest corner. There may be two more rows than a
  /// block has.
  SheetNoise(const Fractal& fractal, std::span<const double> xs, std::span<const double> ys);

  void evaluate(double z, const SheetParts<T>& parts);

 private:
  const Fractal* fractal_;
  size_t width_;
  std::vector<OctaveTables<T>> octaves_;
};

}  // namespace fieldbake
