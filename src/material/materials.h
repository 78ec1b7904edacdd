// Materials and their textures, as the flat records that shading reads.
#pragma once

#include <deque>
#include <set>

#include "formats/model/model.h"
#include "material/baked_color.h"
#include "material/ggx_albedo.h"
#include "material/settings.h"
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

  /// Roughly, over the whole texture.
  double mean_luminance() const;
};

/// The values are those of `BsdfParams::kind`.
enum BsdfKind : int32_t { kNoBsdf, kDiffuse, kPbr, kGlass };

struct MaterialRecord {
  BsdfKind kind = kDiffuse;
  TextureRecord color, emission;
  float metallic = 0, roughness = 0, ior = 1;
};

class Materials {
 public:
  /// An object's materials: one, or a mesh's own in their order.
  struct Binding {
    int32_t first = 0;
    bool is_per_triangle = false;
  };

  /// The assets must outlive this. Textures keep their digits near `eye`.
  Materials(const Assets& assets, Vec3 eye) : assets_(assets), eye_(eye) {}

  /// Each gives the next object its materials.
  void bind(const MaterialSettings& material, const Placement& placement);
  void bind(const Model& model);

  const Binding& binding(int32_t object) const { return bindings_[object]; }
  const MaterialRecord& record(int32_t index) const { return records_[index]; }
  bool has_images() const { return has_images_; }
  /// Null unless some material is `pbr`.
  const GgxAlbedo* ggx_albedo() const { return ggx_albedo_; }

 private:
  void add(const MaterialRecord& record);
  TextureRecord texture_of(const Paint& paint, const Placement& placement);

  const Assets& assets_;
  Vec3 eye_;
  std::vector<Binding> bindings_;
  std::vector<MaterialRecord> records_;
  std::map<const Model*, Binding> models_;
  std::deque<BakedColors> baked_;
  std::set<std::shared_ptr<const Image>> images_;
  bool has_images_ = false;
  const GgxAlbedo* ggx_albedo_ = nullptr;
};

}  // namespace fieldbake
