#include "light/environment.h"

#include "core/callables.h"
#include "core/parallel.h"
#include "light/stars.h"
#include "light/texels.h"
#include "schema/placement.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

constexpr std::array kSkyWrap{Wrap::kRepeat, Wrap::kClamp};
constexpr int kMostColumns = 1024;

struct Share {
  double texel, weight;
};

/// Along one axis, how much of each texel's tent filter falls in each cell.
std::vector<std::vector<Share>> footprints(int texels, int cells) {
  const auto tent_up_to = [](double x) {
    x = std::clamp(x, -1.0, 1.0);
    return x - x * std::abs(x) / 2;
  };
  std::vector<std::vector<Share>> shares(cells);
  for (int cell = 0; cell < cells; ++cell) {
    const double from = double(cell) * texels / cells - 0.5, to = (cell + 1.0) * texels / cells - 0.5;
    for (int texel = int(std::floor(from)); texel < to + 1; ++texel)
      shares[cell].push_back({double(texel), tent_up_to(to - texel) - tent_up_to(from - texel)});
  }
  return shares;
}

double distance_from_axis(Vec3 d) { return std::sqrt(d.x * d.x + d.z * d.z); }

Sample2 map_point(Vec3 d) {
  return {0.5 + maths::atan2(d.x, -d.z) / (2 * kPi), maths::atan2(distance_from_axis(d), d.y) / kPi};
}

}  // namespace

Environment::Environment(const EnvironmentSettings& settings, const Assets& assets)
    : settings_(settings),
      world_from_sky_(Placement{.rotation = {0, settings.rotation, 0}}.orientation()),
      sky_from_world_(transpose(world_from_sky_)) {
  if (const auto* sky = std::get_if<ImageSky>(&settings.type)) {
    image_ = assets.image(sky->path);
    find_bright_parts();
  }
}

Vec3 Environment::radiance(Vec3 direction) const {
  return settings_.intensity *
         match(
             settings_.type, [](const ColorSky& sky) -> Vec3 { return sky.color; },
             [&](const GradientSky& sky) {
               return mix<Vec3>(sky.horizon, direction.y < 0 ? sky.ground : sky.zenith,
                                std::min(std::abs(direction.y), 1.0));
             },
             [&](const ImageSky&) {
               const auto [u, v] = map_point(sky_from_world_ * direction);
               return filtered_color(*image_, u, v, kSkyWrap);
             },
             [&](const StarSky& sky) { return starlight(sky, sky_from_world_ * direction); });
}

/// Only what stands above the mean is aimed at, since plain bounces find the rest (Karlík et al., "MIS
/// Compensation", 2019). So an even sky adds no noise at all.
void Environment::find_bright_parts() {
  columns_ = std::min(image_->width, kMostColumns);
  rows_ = std::min(image_->height, kMostColumns / 2);
  const auto across = footprints(image_->width, columns_), down = footprints(image_->height, rows_);
  std::vector<double> brightness(size_t(columns_) * rows_), areas(rows_);
  parallel_for(rows_, 8, [&](size_t begin, size_t end) {
    for (size_t j = begin; j < end; ++j) {
      areas[j] = maths::sin_cos_turns((double(j) + 0.5) / rows_ / 2).sin;
      for (const Share& row : down[j]) {
        for (int i = 0; i < columns_; ++i) {
          for (const Share& column : across[i]) {
            brightness[j * columns_ + i] +=
                row.weight * column.weight *
                luminance(texel_color(*image_, column.texel, row.texel, kSkyWrap));
          }
        }
      }
    }
  });

  double light = 0, area = 0;
  for (size_t cell = 0; cell < brightness.size(); ++cell) {
    light += brightness[cell] * areas[cell / columns_];
    area += areas[cell / columns_];
  }
  cumulative_.assign(1, 0);
  for (size_t cell = 0; cell < brightness.size(); ++cell) {
    cumulative_.push_back(cumulative_.back() +
                          std::max(0.0, brightness[cell] - light / area) * areas[cell / columns_]);
  }
  const double excess = cumulative_.back();
  if (!(excess > 0.3 * light)) return;
  for (double& sum : cumulative_) sum /= excess;
  aimed_share_ = 0.5;
}

Vec3 Environment::aim(Sample2 sample) const {
  const size_t cell =
      std::ranges::upper_bound(cumulative_, std::min(sample.u, 1 - 1e-15)) - cumulative_.begin() - 1;
  const double across = (sample.u - cumulative_[cell]) / (cumulative_[cell + 1] - cumulative_[cell]);
  const size_t row = cell / columns_;
  const auto around = maths::sin_cos_turns((double(cell % columns_) + across) / columns_ - 0.5);
  const auto down = maths::sin_cos_turns((double(row) + sample.v) / rows_ / 2);
  return world_from_sky_ * Vec3{around.sin * down.sin, down.cos, -around.cos * down.sin};
}

double Environment::aim_density(Vec3 direction) const {
  const auto [u, v] = map_point(sky_from_world_ * direction);
  const size_t cell =
      size_t(std::min(int(v * rows_), rows_ - 1)) * columns_ + std::min(int(u * columns_), columns_ - 1);
  const double solid_angle =
      2 * kPi * kPi * std::max(distance_from_axis(direction), 1e-12) / columns_ / rows_;
  return (cumulative_[cell + 1] - cumulative_[cell]) / solid_angle;
}

}  // namespace fieldbake
