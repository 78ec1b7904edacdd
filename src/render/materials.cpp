#include "render/materials.h"

#include "geometry/mesh.h"
#include "light/texels.h"
#include "schema/baked_color.h"

namespace fieldbake {
namespace {

Finish finish_of(const ModelMaterial& material, const Body& body, const Hit& hit, Vec3 p) {
  Finish finish{material.is_diffuse ? Finish::kDiffuse : Finish::kPbr, material.color, material.emission,
                material.metallic, material.roughness};
  if (material.texture) {
    const auto [u, v] = body.uv(p, hit);
    finish.color *= filtered_color(*material.texture, u, v, material.wrap);
  }
  return finish;
}

}  // namespace

Materials::Materials(const SceneSnapshot& scene, const Assets& assets) {
  static const MaterialSettings kPlain;
  std::map<std::string_view, const MaterialSettings*> named;
  for (const auto& [name, material] : scene.materials) named[name.text] = &material;

  for (const auto& entry : scene.objects) {
    const ObjectSettings& object = entry.value;
    Coat& coat = coats_.emplace_back(
        Coat{.position = object.placement.position, .local_from_world = object.placement.local_from_world()});
    const MaterialSettings* material = &kPlain;
    if (object.material) {
      material = match(
          *object.material, [&](const MaterialName& name) { return named.at(name.text); },
          [](const MaterialSettings& own) { return &own; });
    } else if (const auto* mesh = std::get_if<MeshShape>(&object.shape)) {
      coat.own = &assets.mesh(mesh->path);
    }
    coat.color = std::visit([&](const auto& type) { return prepare(type.color, assets); }, material->type);
    match(
        material->type, [](const DiffuseMaterial&) {},
        [&](const EmissiveMaterial& glow) {
          coat.finish.kind = Finish::kEmissive;
          coat.intensity = glow.intensity;
        },
        [&](const PbrMaterial& pbr) {
          coat.finish = {.kind = Finish::kPbr, .metallic = pbr.metallic, .roughness = pbr.roughness};
          coat.emission = prepare(pbr.emission, assets);
        },
        [&](const GlassMaterial& glass) { coat.finish = {.kind = Finish::kGlass, .ior = glass.ior}; });
  }
}

Materials::Texture Materials::prepare(const Paint& paint, const Assets& assets) {
  const auto* pattern = std::get_if<Pattern>(&paint);
  if (!pattern) return {std::get<Color>(paint)};
  return {{},
          pattern,
          pattern->bake ? &assets.grid(*pattern->bake) : nullptr,
          pattern->image ? assets.image(*pattern->image) : nullptr};
}

Finish Materials::finish_at(const Body& body, const Hit& hit, Vec3 p, const SurfacePoint& point) const {
  const Coat& coat = coats_[hit.object];
  if (coat.own) return finish_of(coat.own->model().materials[point.material], body, hit, p);
  Finish finish = coat.finish;
  finish.color = look_up(coat.color, coat, body, hit, p, point.normal);
  finish.emission = finish.kind == Finish::kEmissive
                        ? finish.color * coat.intensity
                        : look_up(coat.emission, coat, body, hit, p, point.normal);
  return finish;
}

Vec3 Materials::look_up(const Texture& texture, const Coat& coat, const Body& body, const Hit& hit, Vec3 p,
                        Vec3 normal) {
  if (!texture.pattern) return texture.color;
  const Pattern& pattern = *texture.pattern;
  if (texture.image) {
    const auto [u, v] = body.uv(p, hit);
    const auto [across, down, unused] = pattern.repeat.values;
    // A picture laid on once must not bleed from one edge into the other.
    const auto wrap = [](double at, double repeat) {
      return repeat == 1 && at >= 0 && at <= 1 ? Wrap::kClamp : Wrap::kRepeat;
    };
    return filtered_color(*texture.image, u * across, v * down, {wrap(u, across), wrap(v, down)});
  }

  // Faces often lie right on a border of the checker or the bake, where rounding would speckle them.
  const double nudge = 1e-9 * (1 + largest(abs(p)));
  const auto in_space = [&](Vec3 at) {
    return pattern.space == Space::kWorld ? at : coat.local_from_world * (at - coat.position);
  };
  if (texture.grid) {
    const GridLayout& layout = texture.grid->layout;
    const Vec3 outside = in_space(p + normal * nudge);
    return baked_color(
        *texture.grid, pattern.ramp,
        layout.bounds.contains(layout.grid_from_world(outside)) ? outside : in_space(p - normal * nudge));
  }
  const Vec3 cube = (in_space(p) + Vec3::all(nudge)) / pattern.size;
  const double half_sum = (std::floor(cube.x) + std::floor(cube.y) + std::floor(cube.z)) / 2;
  return pattern.checker[half_sum == std::floor(half_sum) ? 0 : 1];
}

}  // namespace fieldbake
