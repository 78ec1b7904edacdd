// Curl noise the usual way: central differences of three stb_perlin potentials, twelve evaluations a voxel.
// Usage: curl_by_differences SIDE. Prints the RMS speed, so that the work cannot be optimised away.
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

using Point = std::array<float, 3>;

constexpr float kEpsilon = 1e-3F, kLacunarity = 2, kGain = 0.5F, kNoiseCells = 4;
constexpr int kOctaves = 4;
constexpr std::array<float, 3> kOffsets{0, 31.34F, 47.72F};

float slope(int potential, int axis, const Point& p) {
  const auto at = [&](float step) {
    Point q = p;
    q[axis] += step;
    const float offset = kOffsets[potential];
    return stb_perlin_fbm_noise3(q[0] + offset, q[1] + offset, q[2] + offset, kLacunarity, kGain, kOctaves);
  };
  return (at(kEpsilon) - at(-kEpsilon)) * (0.5F / kEpsilon);
}

Point curl(const Point& p) {
  return {slope(2, 1, p) - slope(1, 2, p), slope(0, 2, p) - slope(2, 0, p), slope(1, 0, p) - slope(0, 1, p)};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const int side = std::atoi(argv[1]);
  const auto centre = [side](int cell) { return (float(cell) + 0.5F) * kNoiseCells / float(side); };
  double squares = 0;
  for (int k = 0; k < side; ++k) {
    for (int j = 0; j < side; ++j) {
      for (int i = 0; i < side; ++i) {
        for (const float component : curl({centre(i), centre(j), centre(k)}))
          squares += component * component;
      }
    }
  }
  std::printf("%g\n", std::sqrt(squares / side / side / side));
}
