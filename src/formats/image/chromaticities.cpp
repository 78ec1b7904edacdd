#include "formats/image/chromaticities.h"

namespace fieldbake {
namespace {

/// From XYZ to the cone responses in which one white is scaled to another (Lam 1985).
constexpr Mat3 kBradford{{{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}}};

/// Its x, y and z, which sum to 1.
Vec3 point_of(const Chromaticities& space, size_t index) {
  const double x = space[2 * index], y = space[2 * index + 1];
  return {x, y, 1 - x - y};
}

/// To cone responses, in which the space's white is (1, 1, 1).
Mat3 adapted_from_rgb(const Chromaticities& space) {
  const Mat3 primaries = transpose({{point_of(space, 0), point_of(space, 1), point_of(space, 2)}});
  const Vec3 white = point_of(space, 3);
  const Mat3 xyz_from_rgb = primaries * Mat3::diagonal(inverse(primaries) * white);
  return Mat3::diagonal(Vec3::all(1) / (kBradford * white)) * kBradford * xyz_from_rgb;
}

}  // namespace

bool is_same_space(const Chromaticities& a, const Chromaticities& b) {
  return std::ranges::equal(a, b, [](float first, float second) { return std::abs(first - second) < 2e-4F; });
}

std::optional<Mat3> conversion_between(const Chromaticities& from, const Chromaticities& to) {
  const Mat3 matrix = inverse(adapted_from_rgb(to)) * adapted_from_rgb(from);
  constexpr double kLongestRow = 1e3;  // between real spaces they are under 4
  if (std::ranges::all_of(matrix.rows, [](Vec3 row) { return length(row) < kLongestRow; })) return matrix;
  return {};
}

}  // namespace fieldbake
