#include "formats/volume/streaks.h"

#include <cstdint>

#include "core/parallel.h"

namespace fieldbake {
namespace {

/// Steps of one pixel, each way along the streamline.
constexpr int kReach = 20;

Grid map_pixels(const GridLayout& layout, FunctionRef<float(int, int)> value_at) {
  Grid result(layout.with_channels(1));
  parallel_for(layout.size[1], 16, [&](size_t begin, size_t end) {
    for (int y = int(begin); y < int(end); ++y) {
      for (int x = 0; x < layout.size[0]; ++x) *result.at(x, y) = value_at(x, y);
    }
  });
  return result;
}

/// Within -1..1. Any odd multipliers with mixed bits would do.
float white_noise(int x, int y) {
  uint32_t bits = uint32_t(x) * 0x9E3779B1U + uint32_t(y) * 0x85EBCA77U;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  return float(bits >> 8) * 0x1p-23F - 1;
}

/// The 3 x 3 binomial mean around a pixel.
float blurred(const Grid& image, int x, int y) {
  float sum = 0;
  for (int j = -1; j <= 1; ++j) {
    for (int i = -1; i <= 1; ++i) {
      const float value = *image.at(std::clamp(x + i, 0, image.layout.size[0] - 1),
                                    std::clamp(y + j, 0, image.layout.size[1] - 1));
      sum += value * float((2 - i * i) * (2 - j * j));
    }
  }
  return sum / 16;
}

/// A point on its way along a streamline.
struct Walker {
  float x, y;
  float last_dx, last_dy;
};

/// Adds the texture along the streamlines from one row, with weights that fall to the ends. The whole row
/// steps together, so that the CPU can overlap the pixels' chains of loads.
void gather_row(const Grid& directions, const Grid& texture, int row, float way, float* sums) {
  const int width = directions.layout.size[0], height = directions.layout.size[1];
  std::vector<Walker> walkers(width);
  for (int x = 0; x < width; ++x) {
    const float* direction = directions.at(x, row);
    walkers[x] = {float(x) + 0.5F, float(row) + 0.5F, direction[0], direction[1]};
  }
  for (int step = 0; step < kReach; ++step) {
    const float weight = step == 0 ? 0.5F : 1 - float(step) / kReach;
    for (int x = 0; x < width; ++x) {
      Walker& at = walkers[x];
      if (!(at.x >= 0 && at.y >= 0 && at.x < float(width) && at.y < float(height))) continue;
      const size_t pixel = size_t(int(at.y)) * width + int(at.x);
      const float dx = directions.values[2 * pixel], dy = directions.values[2 * pixel + 1];
      if (dx == 0 && dy == 0) continue;
      sums[x] += weight * texture.values[pixel];
      // Adams-Bashforth: second order, for one look at the field a step.
      at = {at.x + way * (1.5F * dx - 0.5F * at.last_dx), at.y + way * (1.5F * dy - 0.5F * at.last_dy), dx,
            dy};
    }
  }
}

Grid convolve(const Grid& directions, const Grid& texture) {
  Grid result(texture.layout, 0);
  parallel_for(texture.layout.size[1], 8, [&](size_t begin, size_t end) {
    for (int row = int(begin); row < int(end); ++row) {
      for (const float way : {-1.0F, 1.0F}) gather_row(directions, texture, row, way, result.at(0, row));
    }
  });
  return result;
}

/// Of the pixels that are not 0, so that still air does not count.
double root_mean_square(const Grid& image) {
  double sum = 0, count = 0;
  for (const float value : image.values) {
    sum += square(value);
    count += value != 0 ? 1 : 0;
  }
  return count > 0 ? std::sqrt(sum / count) : 1;
}

}  // namespace

// Twice, with sharpening between (Okada and Kao 1997): one pass leaves the streaks grainy and faint.
Grid draw_streaks(const Grid& directions) {
  const GridLayout& layout = directions.layout;
  const Grid white = map_pixels(layout, &white_noise);
  const Grid noise = map_pixels(layout, [&](int x, int y) { return blurred(white, x, y); });
  const Grid once = convolve(directions, noise);
  const Grid sharp =
      map_pixels(layout, [&](int x, int y) { return *once.at(x, y) - 0.9F * blurred(once, x, y); });
  const Grid twice = convolve(directions, sharp);
  const double spread = root_mean_square(twice);
  return map_pixels(layout, [&](int x, int y) {
    const double deviation = *twice.at(x, y) / spread;
    return float(deviation / std::sqrt(2 + square(deviation)));
  });
}

}  // namespace fieldbake
