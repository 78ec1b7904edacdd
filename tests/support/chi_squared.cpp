#include "support/chi_squared.h"

#include <random>

namespace fieldbake {
namespace {

constexpr int kDraws = 40000;
/// The cap is cut into this many rings, and sectors; the pdf is summed over a finer grid.
constexpr int kBins = 12, kFine = 32 * kBins;
/// Bins that expect fewer are pooled.
constexpr double kLeastExpected = 10;

}  // namespace

double misfit(const Cap& cap, const DrawDirection& draw, const DirectionPdfs& pdfs) {
  const Vec3 z = normalize(cap.axis), x = normalize(cross(z, {0.3, 0.5, 0.7})), y = cross(z, x);
  const double width = radians(cap.degrees);

  std::vector<Vec3> directions;
  for (int ring = 0; ring < kFine; ++ring) {
    for (int sector = 0; sector < kFine; ++sector) {
      const double polar = (ring + 0.5) / kFine * width, around = ((sector + 0.5) / kFine - 0.5) * 2 * kPi;
      directions.push_back(z * std::cos(polar) +
                           (x * std::cos(around) + y * std::sin(around)) * std::sin(polar));
    }
  }
  const std::vector<double> densities = pdfs(directions);
  std::vector<double> expected(size_t{kBins} * kBins), seen(expected.size());
  for (int i = 0; i < kFine * kFine; ++i) {
    const double solid_angle = length(cross(directions[i], z)) * width * 2 * kPi / (kFine * kFine);
    expected[i / kFine * kBins / kFine * kBins + i % kFine * kBins / kFine] +=
        kDraws * densities[i] * solid_angle;
  }

  std::mt19937 random(1);
  const auto unit = [&] { return double(random() >> 8 | 1) * 0x1p-24; };
  double pooled_seen = 0, pooled_expected = 0;
  for (int i = 0; i < kDraws; ++i) {
    const std::optional<Vec3> d = draw({unit(), unit(), unit()});
    if (!d) continue;
    const int ring = int(std::atan2(length(cross(*d, z)), dot(*d, z)) / width * kBins);
    const int sector = int((std::atan2(dot(*d, y), dot(*d, x)) / (2 * kPi) + 0.5) * kBins) % kBins;
    ++(ring < kBins ? seen[ring * kBins + sector] : pooled_seen);
  }

  double sum = 0, freedom = 1;
  for (size_t bin = 0; bin < seen.size(); ++bin) {
    if (expected[bin] < kLeastExpected) {
      pooled_seen += seen[bin];
      pooled_expected += expected[bin];
    } else {
      sum += square(seen[bin] - expected[bin]) / expected[bin];
      ++freedom;
    }
  }
  if (freedom < 8) return kInfinity;  // too few bins to tell anything
  sum += square(pooled_seen - pooled_expected) / std::max(pooled_expected, kLeastExpected);
  // Wilson and Hilferty (1931).
  return (std::cbrt(sum / freedom) - 1 + 2 / (9 * freedom)) / std::sqrt(2 / (9 * freedom));
}

double misfit(const Cap& cap, const DrawDirection& draw, const std::function<double(Vec3)>& pdf) {
  return misfit(cap, draw, [&](std::span<const Vec3> directions) {
    std::vector<double> densities(directions.size());
    std::ranges::transform(directions, densities.begin(), pdf);
    return densities;
  });
}

}  // namespace fieldbake
