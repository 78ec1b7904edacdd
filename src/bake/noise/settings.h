// The settings of `type: noise`, which `type: curl` takes too.
#pragma once

#include <optional>

#include "schema/values.h"

namespace fieldbake {

class Keys;

enum class NoiseKind { kPerlin, kSimplex, kValue, kWorley };
constexpr auto words(NoiseKind) { return std::array{"perlin", "simplex", "value", "worley"}; }

enum class FractalKind { kFbm, kRidged, kBillow };
constexpr auto words(FractalKind) { return std::array{"fbm", "ridged", "billow"}; }

struct NoiseSettings {
  NoiseKind kind = NoiseKind::kPerlin;
  int64_t seed = 0;
  std::optional<Tuple> frequency;
  std::optional<Tuple> offset;
  int octaves = 1;
  double lacunarity = 2;
  double gain = 0.5;
  FractalKind fractal = FractalKind::kFbm;
  double amplitude = 1;
  bool tile = false;
  double evolve = 0;
  std::optional<double> loop;

  void describe(Keys& keys);
};

}  // namespace fieldbake
