#include "fog/froxels.h"

#include "core/parallel.h"
#include "fog/lines.h"
#include "simd/instruction_set.h"

namespace fieldbake {
namespace {

/// Slices are even within about a metre or two of the camera, and grow in proportion beyond.
std::vector<double> slice_boundaries(const Fog& fog, int slices) {
  constexpr double kOpaqueDepth = 12;
  const FogSettings& settings = fog.settings();
  const double far =
      settings.falloff == 0 ? std::min(fog.distance(), kOpaqueDepth / settings.density) : fog.distance();
  const double near = std::min(far / 8, 2.0), growth = maths::log(1 + far / near) / slices;
  std::vector<double> boundaries(slices + 1 + kMostLanes, far);
  for (int k = 0; k < slices; ++k) boundaries[k] = near * (maths::exp(growth * k) - 1);
  return boundaries;
}

/// The share of each slice that is lit. Shadow is tested `phase` of the way through each, and wherever two
/// tests differ, the edge between them is searched for.
template <class IsLit>
void find_lit_shares(const std::vector<double>& boundaries, double phase, const IsLit& is_lit,
                     std::vector<double>& shares) {
  const size_t slices = shares.size();
  std::ranges::fill(shares, 0);
  double from = 0;
  bool was_lit = is_lit(from);
  for (size_t k = 0; k <= slices; ++k) {
    const double joint = boundaries[k], to = k < slices ? mix(joint, boundaries[k + 1], phase) : joint;
    const bool now_lit = is_lit(to);
    const double edge = now_lit == was_lit ? to : mix(from, to, find_shadow_edge([&](double t) {
                                                        return is_lit(mix(from, to, t)) == was_lit;
                                                      }));
    const double first = was_lit ? from : edge, last = now_lit ? to : edge;
    if (k > 0) shares[k - 1] += std::max(std::min(last, joint) - first, 0.0) / (joint - boundaries[k - 1]);
    if (k < slices) shares[k] += std::max(last - std::max(first, joint), 0.0) / (boundaries[k + 1] - joint);
    from = to;
    was_lit = now_lit;
  }
}

/// The sunlight that reaches a slice of optical depth `own`, as the eye weighs it, where the depth toward the
/// sun runs evenly from `near` to `far`. In height fog that is exact.
double mean_dimming(double near, double far, double own) {
  if (near == 0 && far == 0) return 1;
  return maths::exp(-std::min(near, far + own)) * maths::mean_decay(std::abs(far + own - near)) /
         maths::mean_decay(own);
}

}  // namespace

bool FroxelGrid::serves(const Fog& fog, const Camera& camera) {
  return fog.settings().method == FogMethod::kFroxel && fog.settings().density > 0 && fog.distance() > 0 &&
         camera.has_frustum() && std::ranges::any_of(fog.lights(), &Light::is_sun);
}

double FroxelGrid::bytes(const FogSettings& settings) {
  const auto [columns, rows, slices] = settings.froxels.values;
  return settings.method == FogMethod::kFroxel && settings.density > 0
             ? columns * rows * slices * (sizeof(Cell) + sizeof(uint16_t))
             : 0;
}

FroxelGrid::FroxelGrid(const Fog& fog, const Camera& camera, const RenderSettings& render, Rect pixels)
    : columns_(std::max(2, int(fog.settings().froxels[0]))),
      rows_(std::max(2, int(fog.settings().froxels[1]))),
      slices_(int(fog.settings().froxels[2])),
      // The outermost columns run along the frame's edges, so that its corners are as right as its centre.
      columns_a_pixel_(double(columns_ - 1) / render.width()),
      rows_a_pixel_(double(rows_ - 1) / render.height()),
      boundaries_(slice_boundaries(fog, slices_)),
      cells_(size_t(columns_) * rows_ * slices_),
      agreed_(cells_.size()),
      filled_(size_t(columns_) * rows_) {
  parallel_for(filled_.size(), 64, [&](size_t begin, size_t end) {
    for (size_t column = begin; column < end; ++column) {
      const size_t row = column / columns_;
      const auto i = double(column % columns_), j = double(row);
      if (i + 1 < pixels.x * columns_a_pixel_ || i - 1 > (pixels.x + pixels.width) * columns_a_pixel_)
        continue;
      if (j + 1 < pixels.y * rows_a_pixel_ || j - 1 > (pixels.y + pixels.height) * rows_a_pixel_) continue;
      // The four columns around any pixel test for shadow at four depths, so a thin shaft makes them
      // disagree.
      const double phase = (double(column % columns_ % 2 * 2 + row % 2) + 0.5) / 4;
      filled_[column] = fill_column(fog, camera.ray({i / columns_a_pixel_, j / rows_a_pixel_}), phase,
                                    &cells_[column * slices_]);
    }
  });
  parallel_for(filled_.size() - columns_ - 1, 256, [&](size_t begin, size_t end) {
    for (size_t first = begin; first < end; ++first) find_agreement(first);
  });
}

int FroxelGrid::fill_column(const Fog& fog, const Ray& ray, double phase, Cell* cells) const {
  // What lies behind the column's own first surface may be another room, whose light must not leak.
  const double reach = fog.geometry().intersect(ray, kInfinity).distance * (1 - 1e-6);
  const int slices = int(std::ranges::upper_bound(std::span(boundaries_).subspan(1, slices_), reach) -
                         std::span(boundaries_).subspan(1).begin());
  if (slices == 0 || fog.clear_stretch(ray) > 0) return 0;

  std::vector<double> depth(boundaries_.size()), opacity(boundaries_.size()), lit(slices);
  const Haze haze = fog.haze_along(ray);
  haze_line(haze.sigma, haze.slope, boundaries_.data(), slices + 1, depth.data(), opacity.data());

  std::vector<Vec3> slice_glow(slices);
  for (const Light& sun : fog.lights()) {
    if (!sun.is_sun()) continue;
    const Illumination light = sun.illuminate({});
    const Vec3 radiance = light.irradiance * fog.phase(dot(ray.direction, light.direction));
    find_lit_shares(
        boundaries_, phase,
        [&](double distance) { return !is_shadowed(fog.geometry(), ray.at(distance), light); }, lit);
    const auto depth_to_sun = [&](int k) {
      const double sigma = std::max(haze.sigma - haze.slope * depth[k], 0.0);
      return std::min(
          1e6, fog.sun_depth(sigma, light.direction) +
                   fog.depth_in_volumes({ray.at(boundaries_[k]), light.direction}, kInfinity, std::nullopt));
    };
    double near = depth_to_sun(0);
    for (int k = 0; k < slices; ++k) {
      const double far = depth_to_sun(k + 1);
      slice_glow[k] += radiance * (lit[k] * mean_dimming(near, far, depth[k + 1] - depth[k]));
      near = far;
    }
  }

  Vec3 sum;
  for (int k = 0; k < slices; ++k) {
    sum += slice_glow[k] * std::max(opacity[k + 1] - opacity[k], 0.0);
    const Vec3 mean = min(sum / std::max(opacity[k + 1], 1e-300), Vec3::all(1e37));
    cells[k] = {float(mean.x), float(mean.y), float(mean.z)};
  }
  return slices;
}

std::array<size_t, 4> FroxelGrid::columns_around(size_t first) const {
  return {first, first + 1, first + columns_, first + columns_ + 1};
}

void FroxelGrid::find_agreement(size_t first) {
  constexpr float kAgreement = 0.85F;  // the dimmest column over the brightest
  const std::array around = columns_around(first);
  int filled = slices_;
  for (const size_t column : around) filled = std::min(filled, filled_[column]);
  uint16_t agreed = 0;
  for (int k = 0; k < slices_; ++k) {
    std::array<float, 4> glow{};
    for (size_t c = 0; c < 4 && k < filled; ++c) {
      const auto [r, g, b] = cells_[around[c] * slices_ + k];
      glow[c] = r + g + b;
    }
    if (k < filled && std::ranges::min(glow) >= kAgreement * std::ranges::max(glow)) agreed = k + 1;
    agreed_[first * slices_ + k] = agreed;
  }
}

FroxelReading FroxelGrid::read(PixelPoint pixel, double reach) const {
  const double x = pixel.x * columns_a_pixel_, y = pixel.y * rows_a_pixel_;
  const int i = std::min(int(x), columns_ - 2), j = std::min(int(y), rows_ - 2);
  const size_t first = size_t(j) * columns_ + i;

  int boundary = agreed_[(first + 1) * slices_ - 1];
  while (boundary > 0 && boundaries_[boundary] > reach) --boundary;
  if (boundary > 0) boundary = agreed_[first * slices_ + boundary - 1];
  if (boundary == 0) return {};

  const std::array around = columns_around(first);
  const auto glow = [&](int corner) {
    const auto [r, g, b] = cells_[around[corner] * slices_ + boundary - 1];
    return Vec3{r, g, b};
  };
  return {boundaries_[boundary], mix(mix(glow(0), glow(1), x - i), mix(glow(2), glow(3), x - i), y - j)};
}

}  // namespace fieldbake
