#include "render/photons/splatting.h"

namespace fieldbake {

template <class Visit>
void Splatter::scan(Vec3 centre, const Ellipse& ellipse, int points, bool is_clipped,
                    const Visit& visit) const {
  const auto [cos, sin, major, minor] = ellipse;
  // Each row is a chord, whose middle is sheared along with its height.
  const double height2 = square(major * sin) + square(minor * cos), half_height = std::sqrt(height2);
  const double shear = cos * sin * (major * major - minor * minor) / height2,
               half_width = major * minor / half_height;
  const auto covering = [&](double middle, double half, int axis) {
    const double least = is_clipped ? 0 : -1e9, most = is_clipped ? double(layout_.size[axis]) * points : 1e9;
    return std::pair(int64_t(std::clamp(std::ceil((middle - half) * points - 0.5), least, most)),
                     int64_t(std::clamp(std::ceil((middle + half) * points - 0.5), least, most)));
  };
  const double step = 1.0 / points;
  for (auto [j, rows_end] = covering(centre.y, half_height, 1); j < rows_end; ++j) {
    const double y = (double(j) + 0.5) * step, peak = std::max(1 - square(y - centre.y) / height2, 0.0);
    const double middle = centre.x + shear * (y - centre.y);
    for (auto [i, end] = covering(middle, half_width * std::sqrt(peak), 0); i < end; ++i) {
      const double x = (double(i) + 0.5) * step,
                   height = std::max(peak - square((x - middle) / half_width), 0.0);
      visit(int64_t(std::floor(x)), int64_t(std::floor(y)), height * height * height);
    }
  }
}

void Splatter::add(Vec3 centre, Ellipse ellipse, Vec3 total) {
  constexpr double kPointsAHalfAxis = 1.5, kSmall = 12;
  const int width = layout_.size[0], height = layout_.size[1];
  if (layout_.tiles) {
    ellipse.major = std::min<double>(ellipse.major, std::max(width, height));
    ellipse.minor = std::min(ellipse.minor, ellipse.major);
  } else if (largest(abs(centre - layout_.counts() / 2) * Vec3{1, 1, 0} - layout_.counts() / 2) >
             ellipse.major) {
    return;
  }
  const int points = int(std::ceil(kPointsAHalfAxis / ellipse.minor));
  // The few points of a small one would not add up to its integral.
  double weights = kPi / 4 * ellipse.major * ellipse.minor * points * points;
  if (ellipse.major * points < kSmall) {
    weights = 0;
    scan(centre, ellipse, points, false, [&](int64_t, int64_t, double weight) { weights += weight; });
  }
  const Vec3 each = total / weights;
  scan(centre, ellipse, points, !layout_.tiles, [&](int64_t i, int64_t j, double weight) {
    if (layout_.tiles) {
      i = (i % width + width) % width;
      j = (j % height + height) % height;
    }
    sums_[j * width + i] += each * weight;
  });
}

void Splatter::add_to(Grid& grid) const {
  for (size_t cell = 0; cell < sums_.size(); ++cell) {
    float* value = &grid.values[cell * 3];
    std::ranges::copy(narrow_light(Vec3{value[0], value[1], value[2]} + sums_[cell]), value);
  }
}

}  // namespace fieldbake
