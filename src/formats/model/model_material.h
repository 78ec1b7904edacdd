// A material as a model file gives it, in glTF's terms.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "core/color.h"
#include "formats/image/image.h"

namespace fieldbake {

/// What a texture shows outside 0..1.
enum class Wrap { kRepeat, kClamp, kMirror };

struct ModelTexture {
  std::shared_ptr<const Image> image;  ///< null if there is no texture
  std::array<Wrap, 2> wrap{};          ///< along U and V
  bool is_nearest = false;
  int uv_set = 0;   ///< among its mesh's
  int channel = 0;  ///< that a single number is taken from; 3 is alpha
};

/// Each map multiplies the factor of its name. Colours in them are sRGB unless the image is linear.
struct ModelMaterial {
  enum Kind {
    kDiffuse,
    kMetallicRoughness,
    kSpecularGlossiness,  ///< `color` is the diffuse one, and `roughness` holds the glossiness
    kUnlit
  };

  std::string name;
  Kind kind = kDiffuse;
  Color color{0.8}, emission, specular;
  double metallic = 0, roughness = 0.5, transmission = 0, ior = 1.5, alpha = 1, normal_strength = 1;
  std::optional<double> alpha_cutoff;  ///< without one, alpha blends
  ModelTexture color_map, emission_map, specular_map, metallic_map, roughness_map, transmission_map,
      alpha_map, normal_map;
  bool takes_vertex_alpha = false;
  std::set<std::string> left_out;  ///< what else the file says of it, such as "KHR_materials_sheen"

  std::array<const ModelTexture*, 8> maps() const {
    return {&color_map,     &emission_map,     &specular_map, &metallic_map,
            &roughness_map, &transmission_map, &alpha_map,    &normal_map};
  }
};

}  // namespace fieldbake
