// Materials and their textures, as the flat records that shading reads.
#pragma once

#include <deque>
#include <set>

#include "formats/model/model_material.h"
#include "material/baked_color.h"
#include "material/ggx_albedo.h"
#include "material/settings.h"
#include "material/texels.h"
#include "schema/assets.h"
#include "schema/placement.h"

namespace fieldbake {

struct TextureRecord {
  enum Kind : uint8_t { kConstant, kChecker, kBake, kImage };

  Kind kind = kConstant;
  Float3 factor{};  ///< multiplies the rest, and is all of a constant
  std::array<Float3, 2> checker{};

  /// A checker's cubes and a bake's cells are counted from `anchor`, which is near the eye if they repeat.
  SplitPoint anchor;
  Float3x3 cells_from_world{};
  const BakedColors* baked = nullptr;

  const Image* image = nullptr;
  std::array<float, 2> repeat{1, 1};
  std::array<Wrap, 2> wrap{};
  /// Along U and V. Such a picture does not bleed from one edge into the other, even though it repeats.
  std::array<bool, 2> is_laid_once{};
  bool is_nearest = false;
  Reading reading = Reading::kColor;
  uint8_t uv_set = 0;
  uint8_t channel = 0;  ///< of the three, where one number is wanted

  /// Roughly, over the whole texture.
  double mean_luminance() const;
};

/// The values are those of `BsdfParams::kind`.
enum BsdfKind : int32_t { kNoBsdf, kDiffuse, kPbr, kGlass };

/// What varies over a surface besides its colour and its emission: see render/surface_maps.cpp.
struct SurfaceMaps {
  TextureRecord metallic, roughness;
  TextureRecord transmission;  ///< how much of a `pbr` surface that is no metal is glass
  TextureRecord normal;        ///< a constant if there is none
  float normal_strength = 1;
  /// With this, the material's colour is its diffuse one, and `roughness` holds its glossiness.
  std::optional<TextureRecord> specular;
  bool takes_vertex_colors = false;
};

/// The share of rays that meet a surface.
struct Opacity {
  TextureRecord alpha;
  std::optional<float> cutoff;  ///< makes it 1 where alpha reaches this, and else 0
  bool takes_vertex_alpha = false;
};

/// An emissive material that is gas round a black hole.
struct Orbiting {
  std::string field;
  std::optional<TextureRecord> temperature;  ///< in kelvin, if all its colours are black bodies'
};

struct MaterialRecord {
  BsdfKind kind = kDiffuse;
  TextureRecord color, emission;
  float metallic = 0, roughness = 0, ior = 1;
  float dispersion = 0;  ///< Cauchy's B, in square micrometres
  int32_t orbit = -1;    ///< among the `orbiting`
  const SurfaceMaps* maps = nullptr;
  const Opacity* opacity = nullptr;  ///< null if it is opaque
  bool is_sampled = true;            ///< whether rays are aimed at its glow
};

class Materials {
 public:
  /// An object's materials: one, or a mesh's own in their order.
  struct Binding {
    int32_t first = 0;
    bool is_per_triangle = false;
  };

  /// Rays that are only followed, and not shaded, need no more than alpha.
  enum Scope { kEverything, kAlphaOnly };

  /// The assets must outlive this. Textures keep their digits near `eye`.
  Materials(const Assets& assets, Vec3 eye, Scope scope) : assets_(assets), eye_(eye), scope_(scope) {}

  /// Each makes the next record. A model's material must outlive this.
  void add(const MaterialSettings& material, const Placement& placement);
  void add(const ModelMaterial& material, bool has_vertex_colors);
  /// Gives the next of the geometry's objects its materials.
  void bind(Binding binding) { bindings_.push_back(binding); }

  int32_t size() const { return int32_t(records_.size()); }
  const Binding& binding(int32_t object) const { return bindings_[object]; }
  const MaterialRecord& record(int32_t index) const { return records_[index]; }
  bool has_images() const { return has_images_; }
  bool has_maps() const { return !maps_.empty(); }
  bool has_dispersion() const { return has_dispersion_; }
  std::span<const Orbiting> orbiting() const { return orbiting_; }
  /// Null unless some material is `pbr`.
  const GgxAlbedo* ggx_albedo() const { return ggx_albedo_; }

 private:
  void add(MaterialRecord record, const SurfaceMaps& maps, const Opacity& opacity);
  TextureRecord pattern_of(const Pattern& pattern, const Placement& placement);
  TextureRecord texture_of(const Paint& paint, const Placement& placement);
  TextureRecord texture_of(const Share& share, const Placement& placement, bool prefers_alpha = false);

  const Assets& assets_;
  Vec3 eye_;
  Scope scope_;
  std::vector<Binding> bindings_;
  std::vector<MaterialRecord> records_;
  std::deque<SurfaceMaps> maps_;
  std::deque<Opacity> opacities_;
  std::deque<BakedColors> baked_;
  std::set<std::shared_ptr<const Image>> images_;
  std::vector<Orbiting> orbiting_;
  bool has_images_ = false, has_dispersion_ = false;
  const GgxAlbedo* ggx_albedo_ = nullptr;
};

}  // namespace fieldbake
