// Finding the material at a point of a surface, and reading one of its textures there.

/// Where a surface is looked up.
struct TexturePoints {
  const TwoFloat3& position;
  Floats rounding;  ///< how far that may be off the surface, in metres
  Sample2 uv;
};

HWY_INLINE Floats image_coordinate(const TextureRecord& texture, int axis, Floats at, int pixels) {
  const float half_pixel = 0.5F / float(pixels);
  if (!texture.is_laid_once[axis]) return at * texture.repeat[axis];
  return select((at >= -1e-5F) & (at <= 1 + 1e-5F), clamp(at, half_pixel, 1 - half_pixel), at);
}

HWY_NOINLINE inline void read_pattern(const TextureRecord& texture, const TexturePoints& point,
                                      const Where& lanes, Colors& color) {
  if (texture.kind == TextureRecord::kImage) {
    const Texels texels(*texture.image);
    const Sample2 uv{image_coordinate(texture, 0, point.uv.u, texels.width()),
                     image_coordinate(texture, 1, point.uv.v, texels.height())};
    return read_image(*texture.image, uv, texture.wrap, lanes, color, texture.reading, texture.is_nearest);
  }
  // Faces often lie right on a border of the checker or the bake, where rounding would speckle them.
  const Floats3 arm = point.position - splat(texture.anchor), cell = texture.cells_from_world * arm;
  const Floats3 doubt = abs(arm) * 4e-7F + Floats3::all(point.rounding);
  const auto slack_along = [&](int axis) HWY_ATTR {
    return dot(abs(Floats3::splat(texture.cells_from_world[axis])), doubt);
  };
  const Floats3 slack{slack_along(0), slack_along(1), slack_along(2)};
  if (texture.kind == TextureRecord::kBake) return read_colors(*texture.baked, cell, slack, color);
  const Floats3 cube = cell + slack;
  const Floats half_sum = 0.5F * (whole_below(cube.x) + whole_below(cube.y) + whole_below(cube.z));
  color = select(equal(half_sum, whole_below(half_sum)), Colors::splat(texture.checker[0]),
                 Colors::splat(texture.checker[1]));
}

HWY_INLINE Colors read_texture(const TextureRecord& texture, const TexturePoints& point, Where lanes) {
  if (texture.kind == TextureRecord::kConstant) return Colors::splat(texture.factor);
  Colors color;
  read_pattern(texture, point, lanes, color);
  return min(color * Colors::splat(texture.factor), Colors::all(kEndless));
}

/// Calls `visit(record, lanes)` for each material. `own` counts among a mesh's own materials.
template <class Visit>
HWY_INLINE void for_each_material(const Materials& materials, Ints objects, Ints own, Where lanes,
                                  const Visit& visit) {
  Ints indices = 0;
  for_each_distinct(objects, lanes, [&](int32_t object, Where sharing) HWY_ATTR {
    const Materials::Binding& binding = materials.binding(object);
    indices =
        select_ints(sharing, binding.is_per_triangle ? own + binding.first : Ints(binding.first), indices);
  });
  for_each_distinct(indices, lanes,
                    [&](int32_t index, Where sharing) HWY_ATTR { visit(materials.record(index), sharing); });
}
