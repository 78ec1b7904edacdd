#include "simd/maths.h"

#include <cmath>
#include <numbers>
#include <random>

#include "support/catch.h"

namespace fieldbake {

TEST_CASE("portable maths agrees with libm") {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> unit(-1, 1);
  const auto relative = [](double ours, double theirs) { return std::abs(ours / theirs - 1); };
  double worst = 0;
  for (int i = 0; i < 20000; ++i) {
    const double x = unit(random), y = unit(random), angle = 2 * std::numbers::pi * x;
    const auto [sin, cos] = maths::sin_cos_turns(x);
    worst = std::max({worst, relative(maths::exp(700 * x), std::exp(700 * x)),
                      relative(maths::log(std::exp(600 * y)), std::log(std::exp(600 * y))),
                      relative(maths::pow(x + 1, y), std::pow(x + 1, y)),
                      relative(maths::mean_decay(x * y), -std::expm1(-x * y) / (x * y)),
                      relative(maths::atan2(y, x), std::atan2(y, x)), std::abs(sin - std::sin(angle)),
                      std::abs(cos - std::cos(angle))});
  }
  CHECK(worst < 2e-15);
}

TEST_CASE("portable maths is exact where scenes rely on it") {
  CHECK(maths::sin_cos_degrees(90).cos == 0);
  CHECK(maths::sin_cos_degrees(-270).sin == 1);
  CHECK(maths::exp(0) == 1);
  CHECK(maths::exp(-1e9) == 0);
  CHECK(maths::mean_decay(0) == 1);
  CHECK(maths::pow(0, 2) == 0);
  CHECK(maths::pow(0, 0) == 1);
  CHECK(maths::atan2(0, 0) == 0);
}

}  // namespace fieldbake
