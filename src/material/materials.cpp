#include "material/materials.h"

#include "material/texels.h"

namespace fieldbake {
namespace {

constexpr Float3 kWhite{1, 1, 1};

/// Sets where a pattern lies in the world. It starts at `corner` of its own space, and repeats there every
/// `period` along the axes on which that is not 0.
void lay_out(const Pattern& pattern, const Placement& object, Vec3 corner, Vec3 period,
             const Mat3& cells_from_own, Vec3 eye, TextureRecord& texture) {
  const Placement space = pattern.space == Space::kObject ? object : Placement{};
  const Vec3 own_eye = space.local_from_world() * (eye - space.position);
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] > 0)
      corner[axis] += period[axis] * std::trunc((own_eye[axis] - corner[axis]) / period[axis]);
  }
  texture.anchor = SplitPoint::of(space.position + space.world_from_local() * corner);
  texture.cells_from_world = narrow(cells_from_own * space.local_from_world());
}

double mean_luminance_of(const Image& image) {
  constexpr int kSide = 64;
  const Texels texels(image);
  double sum = 0;
  for (int j = 0; j < kSide; ++j) {
    for (int i = 0; i < kSide; ++i)
      sum += luminance(max(widen(texels.at(i * texels.width() / kSide, j * texels.height() / kSide)), {}));
  }
  return sum / (kSide * kSide);
}

}  // namespace

double TextureRecord::mean_luminance() const {
  const double scale = luminance(widen(factor));
  if (scale == 0 || kind == kConstant) return scale;
  if (kind == kChecker) return scale * luminance(widen(checker[0]) + widen(checker[1])) / 2;
  return scale * (kind == kBake ? baked->mean_luminance() : mean_luminance_of(*image));
}

void Materials::bind(const MaterialSettings& material, const Placement& placement) {
  MaterialRecord record;
  record.color =
      std::visit([&](const auto& type) { return texture_of(type.color, placement); }, material.type);
  match(
      material.type, [](const DiffuseMaterial&) {},
      [&](const EmissiveMaterial& glow) {
        record.kind = kNoBsdf;
        record.emission = record.color;
        record.emission.factor = narrow_light(widen(record.color.factor) * glow.intensity);
      },
      [&](const PbrMaterial& pbr) {
        record = {kPbr, record.color, texture_of(pbr.emission, placement), float(pbr.metallic),
                  float(pbr.roughness)};
      },
      [&](const GlassMaterial& glass) {
        record = {kGlass, record.color, {}, 0, float(glass.roughness), float(glass.ior)};
      });
  bindings_.push_back({int32_t(records_.size())});
  add(record);
}

void Materials::bind(const Model& model) {
  const auto [known, is_new] = models_.try_emplace(&model, Binding{int32_t(records_.size()), true});
  bindings_.push_back(known->second);
  if (!is_new) return;
  for (const ModelMaterial& material : model.materials) {
    add({material.is_diffuse ? kDiffuse : kPbr,
         {.kind = material.texture ? TextureRecord::kImage : TextureRecord::kConstant,
          .factor = narrow_light(material.color),
          .image = material.texture.get(),
          .wrap = material.wrap},
         {.factor = narrow_light(material.emission)},
         float(material.metallic),
         float(material.roughness)});
  }
}

void Materials::add(const MaterialRecord& record) {
  records_.push_back(record);
  has_images_ |= record.color.image || record.emission.image;
  if (record.kind == kPbr) ggx_albedo_ = &GgxAlbedo::table();
}

TextureRecord Materials::texture_of(const Paint& paint, const Placement& placement) {
  const auto* pattern = std::get_if<Pattern>(&paint);
  if (!pattern) return {.factor = narrow_light(std::get<Color>(paint))};
  TextureRecord texture{.factor = kWhite};
  if (pattern->image) {
    texture.kind = TextureRecord::kImage;
    texture.image = images_.insert(assets_.image(*pattern->image)).first->get();
    for (int axis = 0; axis < 2; ++axis) {
      texture.repeat[axis] = float(pattern->repeat[axis]);
      texture.is_laid_once[axis] = pattern->repeat[axis] == 1;
    }
  } else if (pattern->bake) {
    const Grid& grid = assets_.grid(*pattern->bake);
    const GridLayout& layout = grid.layout;
    texture.kind = TextureRecord::kBake;
    texture.baked = &baked_.emplace_back(grid, pattern->ramp);
    lay_out(*pattern, placement, corner_of(layout),
            layout.tiles ? layout.world_from_grid(layout.bounds.size()) : Vec3{}, cells_from_space(layout),
            eye_, texture);
  } else {
    texture.kind = TextureRecord::kChecker;
    texture.checker = {narrow_light(pattern->checker[0]), narrow_light(pattern->checker[1])};
    lay_out(*pattern, placement, {}, Vec3::all(2 * pattern->size),
            Mat3::diagonal(Vec3::all(1 / pattern->size)), eye_, texture);
  }
  return texture;
}

}  // namespace fieldbake
