// What varies over a surface besides its colour: its normal, its BSDF's parameters, and the colours of its
// vertices.
#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "render/kernel.inl"
#include "geometry/surface_textures.inl"
// clang-format on

namespace {

/// The metallic-roughness material that looks most like a specular-glossiness one, by the conversion that
/// Khronos gives with that extension. `bsdf` comes with the diffuse colour and the glossiness.
HWY_INLINE void convert_specular(const Colors& specular, Where lanes, BsdfParams& bsdf) {
  const auto brightness = [](const Colors& color) HWY_ATTR {
    return sqrt(dot(color * color, {0.299F, 0.587F, 0.114F}));
  };
  const Colors diffuse = bsdf.color * (max(1 - largest(specular), 0.0F) * (1 / (1 - kDielectric)));
  const Floats shine = brightness(specular), b = brightness(diffuse) + shine - 2 * kDielectric;
  const Floats root =
      (sqrt(max(b * b - 4 * kDielectric * (kDielectric - shine), 0.0F)) - b) * (0.5F / kDielectric);
  const Floats metallic = zero_unless(shine > kDielectric, clamp(root, 0.0F, 1.0F));
  const Colors as_plastic = diffuse * (1 / max(1 - metallic, 1e-4F));
  const Colors as_metal = (specular - Colors::all(kDielectric * (1 - metallic))) * (1 / max(metallic, 1e-4F));
  const Colors color = max(mix(as_plastic, as_metal, square(metallic)), Colors::zero());
  bsdf.color = select(lanes, min(color, Colors::all(1.0F)), bsdf.color);
  bsdf.metallic = select(lanes, metallic, bsdf.metallic);
  bsdf.roughness = select(lanes, 1 - bsdf.roughness, bsdf.roughness);
}

HWY_INLINE void tint_by_vertices(const SurfaceTextures& textures, bool is_unlit, Where lanes,
                                 ShadedPoints& shaded) {
  Colors tint;
  Floats alpha;
  find_vertex_colors(textures.geometry, textures.hits, lanes, tint, alpha);
  shaded.bsdf.color = shaded.bsdf.color * tint;
  if (is_unlit) shaded.emission = shaded.emission * tint;
}

/// Each hit is wholly glass or wholly not, by chance.
HWY_INLINE void choose_glass(const SurfaceTextures& textures, const SurfaceMaps& maps, Where lanes,
                             BsdfParams& bsdf) {
  const Hits& hits = textures.hits;
  const Floats chance = unit_of(hash_ray(textures.point.position, {hits.distance, hits.u, hits.v}));
  const Floats share = textures.share(maps.transmission, lanes) * (1 - bsdf.metallic);
  bsdf.kind = select_ints(lanes & (chance < share), kGlass, bsdf.kind);
  // What is left has all of the metal.
  bsdf.metallic = select(lanes & (share < 1), min(bsdf.metallic / (1 - share), 1.0F), bsdf.metallic);
}

HWY_INLINE void tilt_normal(const SurfaceTextures& textures, const SurfaceMaps& maps, Where lanes,
                            SurfacePoints& point) {
  Tangents tangents;
  find_tangents(textures.geometry, textures.hits, textures.point.position, maps.normal.uv_set, lanes,
                tangents);
  const Floats3& normal = point.shading_normal;
  const Floats3 right = unit(tangents.right - normal * dot(tangents.right, normal)),
                across = cross(normal, right);
  const Floats3 up = across * with_sign_of(dot(across, tangents.up), 1);
  const Floats3 local = textures.color(maps.normal, lanes) * 2.0F - Floats3::all(1.0F);
  const auto strength = [&](int axis) {
    return maps.normal.repeat[axis] < 0 ? -maps.normal_strength : maps.normal_strength;
  };
  const Floats3 tilted =
      unit(right * (local.x * strength(0)) + up * (local.y * strength(1)) + normal * local.z);
  point.shading_normal = select(lanes & (dot(tilted, point.normal) > 0), tilted, normal);
}

}  // namespace

void apply_maps(const World& world, const Hits& hits, const TexturePoints& point, const Where& lanes,
                Surface& surface) {
  const GeometryTable geometry = world.geometry.table();
  const SurfaceTextures textures{geometry, hits, point};
  ShadedPoints& shaded = surface.material;
  BsdfParams& bsdf = shaded.bsdf;
  const auto apply = [&](const MaterialRecord& material, Where own) HWY_ATTR {
    if (!material.maps) return;
    const SurfaceMaps& maps = *material.maps;
    if (material.emission.uv_set > 0)
      shaded.emission = select(own, textures.color(material.emission, own), shaded.emission);
    if (maps.takes_vertex_colors) tint_by_vertices(textures, material.kind == kNoBsdf, own, shaded);
    bsdf.metallic = select(own, textures.share(maps.metallic, own), bsdf.metallic);
    bsdf.roughness = select(own, textures.share(maps.roughness, own), bsdf.roughness);
    if (maps.specular) convert_specular(textures.color(*maps.specular, own), own, bsdf);
    if (maps.transmission.factor[0] > 0) choose_glass(textures, maps, own, bsdf);
    if (maps.normal.image) tilt_normal(textures, maps, own, surface.point);
  };
  for_each_material(world.materials, hits.primitive.object, surface.point.material, lanes, apply);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
