// A surface's material at a point, with its textures looked up.

struct ShadedPoints {
  BsdfParams bsdf;
  Colors emission = Colors::zero();
};

HWY_NOINLINE inline void look_up_materials(const Materials& materials, const Ints& objects, const Ints& own,
                                           const TexturePoints& point, const Where& lanes,
                                           ShadedPoints& shaded) {
  for_each_material(
      materials, objects, own, lanes, [&](const MaterialRecord& material, Where sharing) HWY_ATTR {
        BsdfParams& bsdf = shaded.bsdf;
        const Colors color = read_texture(material.color, point, sharing);
        bsdf.kind = select_ints(sharing, material.kind, bsdf.kind);
        bsdf.color = select(sharing, color, bsdf.color);
        bsdf.metallic = select(sharing, material.metallic, bsdf.metallic);
        bsdf.roughness = select(sharing, material.roughness, bsdf.roughness);
        bsdf.ior = select(sharing, material.ior, bsdf.ior);
        if (material.dispersion != 0) bsdf.dispersion = select(sharing, material.dispersion, bsdf.dispersion);
        if (material.emission.factor == Float3{}) return;
        const bool shares_pattern =
            material.kind == kNoBsdf && material.color.kind != TextureRecord::kConstant;
        shaded.emission = select(
            sharing,
            shares_pattern ? min(color * Colors::splat(material.emission.factor), Colors::all(kEndless))
                           : read_texture(material.emission, point, sharing),
            shaded.emission);
      });
}
