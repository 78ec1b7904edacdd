// How much light a GGX lobe reflects in all, which tells `pbr` how much is left for its base or was lost.
#pragma once

#include <array>
#include <cstddef>

namespace fieldbake {

/// With Schlick's Fresnel, the albedo is f0 x `scale` + f90 x `bias` (Karis, "Real Shading in Unreal Engine
/// 4").
struct GgxAlbedo {
  static constexpr int kSide = 24;

  struct Entry {
    float scale, bias;
  };

  /// Rows run evenly over the roughness, and columns over the square root of the view's cosine, from 0 to 1.
  std::array<Entry, size_t{kSide} * kSide> entries;

  /// Computed on first use.
  static const GgxAlbedo& table();
};

}  // namespace fieldbake
