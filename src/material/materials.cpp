#include "material/materials.h"

#include "core/black_body.h"
#include "core/spectrum.h"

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

TextureRecord constant(double value) { return {.factor = narrow(Vec3::all(value))}; }

/// Has the texture give one channel of its image, as data. An image without alpha is opaque.
TextureRecord as_number(TextureRecord texture, int channel) {
  const bool is_alpha = channel == int(ColorChannel::kAlpha);
  if (is_alpha && !(texture.image && texture.image->has_alpha())) return {.factor = texture.factor};
  texture.reading = is_alpha ? Reading::kAlpha : Reading::kData;
  texture.channel = is_alpha ? 0 : channel;
  return texture;
}

TextureRecord color_of(const ModelTexture& map, Vec3 factor) {
  if (!map.image) return {.factor = narrow_light(factor)};
  return {.kind = TextureRecord::kImage,
          .factor = narrow_light(factor),
          .image = map.image.get(),
          .wrap = map.wrap,
          .is_nearest = map.is_nearest,
          .uv_set = uint8_t(map.uv_set)};
}

TextureRecord number_of(const ModelTexture& map, double factor) {
  return as_number(color_of(map, Vec3::all(factor)), map.channel);
}

/// With each colour's temperature in its place, if all have one.
std::optional<Paint> in_kelvin(Paint paint) {
  std::vector<Color*> colors;
  match(
      paint, [&](Color& color) { colors.push_back(&color); },
      [&](Pattern& pattern) {
        for (Color& color : pattern.checker) colors.push_back(&color);
        for (auto& stop : pattern.ramp) colors.push_back(&stop.second);
      });
  bool has_any = false;
  for (Color* color : colors) {
    if (*color == Vec3{}) continue;  // a ramp may fade to black
    const std::optional<double> kelvin = temperature_of(*color);
    if (!kelvin) return std::nullopt;
    *color = Color(*kelvin);
    has_any = true;
  }
  return has_any ? std::optional(paint) : std::nullopt;
}

BsdfKind kind_of(const ModelMaterial& material) {
  if (material.kind == ModelMaterial::kDiffuse) return kDiffuse;
  if (material.kind == ModelMaterial::kUnlit) return kNoBsdf;
  return material.transmission == 1 && !material.transmission_map.image && material.metallic == 0 ? kGlass
                                                                                                  : kPbr;
}

bool varies(const SurfaceMaps& maps) {
  const auto is_pattern = [](const TextureRecord& texture) {
    return texture.kind != TextureRecord::kConstant;
  };
  return is_pattern(maps.metallic) || is_pattern(maps.roughness) || is_pattern(maps.normal) ||
         maps.transmission.factor[0] > 0 || maps.specular || maps.takes_vertex_colors;
}

bool is_opaque(const Opacity& opacity) {
  return opacity.cutoff == 0 ||
         (opacity.alpha.kind == TextureRecord::kConstant && !opacity.takes_vertex_alpha &&
          opacity.alpha.factor[0] >= opacity.cutoff.value_or(1));
}

}  // namespace

double TextureRecord::mean_luminance() const {
  const double scale = luminance(widen(factor));
  if (scale == 0 || kind == kConstant) return scale;
  if (kind == kChecker) return scale * luminance(widen(checker[0]) + widen(checker[1])) / 2;
  return scale * (kind == kBake ? baked->mean_luminance() : mean_luminance_of(*image));
}

void Materials::add(const MaterialSettings& material, const Placement& placement) {
  const Opacity opacity{texture_of(material.alpha, placement, true), material.alpha_cutoff};
  if (scope_ == kAlphaOnly) return add({}, {}, opacity);
  MaterialRecord record;
  SurfaceMaps maps;
  record.color =
      std::visit([&](const auto& type) { return texture_of(type.color, placement); }, material.type);
  match(
      material.type, [](const DiffuseMaterial&) {},
      [&](const EmissiveMaterial& glow) {
        record.kind = kNoBsdf;
        record.emission = record.color;
        record.emission.factor = narrow_light(widen(record.color.factor) * glow.intensity);
        if (!glow.orbits) return;
        const std::optional<Paint> kelvin = in_kelvin(glow.color);
        record.orbit = int32_t(orbiting_.size());
        orbiting_.push_back(
            {glow.orbits->text, kelvin ? std::optional(texture_of(*kelvin, placement)) : std::nullopt});
      },
      [&](const PbrMaterial& pbr) {
        maps = {texture_of(pbr.metallic, placement), texture_of(pbr.roughness, placement)};
        record = {kPbr, record.color, texture_of(pbr.emission, placement), maps.metallic.factor[0],
                  maps.roughness.factor[0]};
      },
      [&](const GlassMaterial& glass) {
        maps.roughness = texture_of(glass.roughness, placement);
        record = {kGlass, record.color, {}, 0, maps.roughness.factor[0], float(glass.ior)};
        if (glass.abbe) record.dispersion = float(Cauchy::coefficient(glass.ior, *glass.abbe));
        has_dispersion_ |= record.dispersion != 0;
      });
  if (material.normal) {
    maps.normal = as_number(pattern_of(*material.normal, placement), 0);
    maps.normal_strength = float(material.normal->strength);
  }
  add(record, maps, opacity);
}

void Materials::add(const ModelMaterial& material, bool has_vertex_colors) {
  MaterialRecord record{kind_of(material),
                        color_of(material.color_map, material.color),
                        color_of(material.emission_map, material.emission),
                        float(material.metallic),
                        float(material.roughness),
                        float(material.ior)};
  if (material.kind == ModelMaterial::kUnlit) {
    // Its glow is its colour. Such models are often scans, with too many triangles to aim rays at.
    record.emission = record.color.image ? constant(1) : record.color;
    record.is_sampled = false;
  }
  SurfaceMaps maps{.metallic = number_of(material.metallic_map, material.metallic),
                   .roughness = number_of(material.roughness_map, material.roughness),
                   .normal = number_of(material.normal_map, 1),
                   .normal_strength = float(material.normal_strength),
                   .takes_vertex_colors = has_vertex_colors};
  if (record.kind == kPbr) maps.transmission = number_of(material.transmission_map, material.transmission);
  if (material.kind == ModelMaterial::kSpecularGlossiness)
    maps.specular = color_of(material.specular_map, material.specular);
  add(record, maps,
      {number_of(material.alpha_map, material.alpha), material.alpha_cutoff,
       has_vertex_colors && material.takes_vertex_alpha});
}

void Materials::add(MaterialRecord record, const SurfaceMaps& maps, const Opacity& opacity) {
  if (varies(maps) || record.emission.uv_set > 0) record.maps = &maps_.emplace_back(maps);
  if (!is_opaque(opacity)) record.opacity = &opacities_.emplace_back(opacity);
  records_.push_back(record);
  has_images_ |= record.color.image || record.emission.image || record.maps;
  if (record.kind == kPbr) ggx_albedo_ = &GgxAlbedo::table();
}

TextureRecord Materials::texture_of(const Paint& paint, const Placement& placement) {
  const auto* pattern = std::get_if<Pattern>(&paint);
  return pattern ? pattern_of(*pattern, placement)
                 : TextureRecord{.factor = narrow_light(std::get<Color>(paint))};
}

TextureRecord Materials::texture_of(const Share& share, const Placement& placement, bool prefers_alpha) {
  const auto* map = std::get_if<ScalarMap>(&share);
  if (!map) return constant(std::get<double>(share));
  const TextureRecord texture = pattern_of(*map, placement);
  const bool takes_alpha = prefers_alpha && texture.image && texture.image->has_alpha();
  return as_number(texture,
                   int(map->channel.value_or(takes_alpha ? ColorChannel::kAlpha : ColorChannel::kRed)));
}

TextureRecord Materials::pattern_of(const Pattern& pattern, const Placement& placement) {
  TextureRecord texture{.factor = kWhite};
  if (pattern.image) {
    texture.kind = TextureRecord::kImage;
    texture.image = images_.insert(assets_.image(*pattern.image)).first->get();
    texture.is_nearest = pattern.filter == Filter::kNearest;
    for (int axis = 0; axis < 2; ++axis) {
      texture.repeat[axis] = float(pattern.repeat[axis]);
      texture.is_laid_once[axis] = pattern.repeat[axis] == 1;
    }
  } else if (pattern.bake) {
    const Grid& grid = assets_.grid(*pattern.bake);
    const GridLayout& layout = grid.layout;
    texture.kind = TextureRecord::kBake;
    texture.baked = &baked_.emplace_back(grid, pattern.ramp);
    lay_out(pattern, placement, corner_of(layout),
            layout.tiles ? layout.world_from_grid(layout.bounds.size()) : Vec3{}, cells_from_space(layout),
            eye_, texture);
  } else {
    texture.kind = TextureRecord::kChecker;
    texture.checker = {narrow_light(pattern.checker[0]), narrow_light(pattern.checker[1])};
    lay_out(pattern, placement, {}, Vec3::all(2 * pattern.size), Mat3::diagonal(Vec3::all(1 / pattern.size)),
            eye_, texture);
  }
  return texture;
}

}  // namespace fieldbake
