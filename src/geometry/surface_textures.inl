// A material's textures where rays have hit it, each by its own set of UVs.

struct SurfaceTextures {
  const GeometryTable& geometry;
  const Hits& hits;
  const TexturePoints& point;  ///< with the first set

  HWY_NOINLINE void read(const TextureRecord& texture, const Where& lanes, Colors& result) const {
    TexturePoints own = point;
    if (texture.uv_set > 0) find_uv(geometry, hits, point.position, lanes, own.uv, texture.uv_set);
    result = read_texture(texture, own, lanes);
  }

  HWY_INLINE Colors color(const TextureRecord& texture, Where lanes) const {
    if (texture.kind == TextureRecord::kConstant) return Colors::splat(texture.factor);
    Colors result;
    read(texture, lanes, result);
    return result;
  }

  /// From 0 to 1.
  HWY_INLINE Floats share(const TextureRecord& texture, Where lanes) const {
    return clamp(color(texture, lanes)[texture.channel], 0.0F, 1.0F);
  }
};
