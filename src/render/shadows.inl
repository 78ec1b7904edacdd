// What lies between a point and a sun or a lamp. Such light goes straight, through fields too, unless they
// are casters.

/// How carefully light is gathered for a set of paths.
struct Effort {
  int samples;      ///< of the pixel, which share out the work
  bool is_blurred;  ///< the paths have met a rough surface or scattered, so that one rough guess is enough

  /// Nothing is then left to chance.
  bool is_fixed() const { return samples == 1 && !is_blurred; }
  int share_of(int a_pixel) const { return is_blurred ? 1 : (a_pixel + samples - 1) / samples; }
};

/// Of the way to a light, the share that is searched. A lamp that is set right on a wall still shines.
inline constexpr float kShadowReach = 1 - 3e-5F;

/// The lanes whose ray reaches its light. A blended surface blocks by chance.
HWY_INLINE Where unblocked(const World& world, Role role, Rays rays, Where lanes) {
  if (world.geometry.table().empty()) return lanes;
  rays.reach *= kShadowReach;
  keep_unblocked(world.geometry.table(), role, rays, lanes);
  return lanes;
}

/// The same with nothing left to chance: the share of the light that passes.
HWY_INLINE Floats unblocked_share(const World& world, Role role, Rays rays, Where lanes) {
  Floats share = 0.0F;
  rays.reach *= kShadowReach;
  if (any(lanes)) find_transmittance(world.geometry.table(), role, rays, lanes, share);
  return share;
}

/// The fog's optical depth up to a light.
HWY_INLINE Floats depth_to_light(const Medium& medium, const Rays& rays, bool is_sun, const Jitter& jitter,
                                 Where lanes) {
  Floats depth = 0.0F;
  if (is_sun ? medium.dims_sun : medium.height_fog.density > 0) {
    const HeightFogLine height_fog(medium.height_fog, rays.origin, rays.direction);
    depth = is_sun ? height_fog.depth_to_sky() : height_fog.depth(0.0F, rays.reach);
  }
  if (!medium.volumes.empty())
    add_volume_depth(medium, rays.origin, rays.direction, rays.reach, jitter, lanes, depth);
  return depth;
}

/// The share of a light that the fog lets through; 0 in the other lanes.
HWY_INLINE Floats transmittance_to_light(const Medium& medium, const Rays& rays, bool is_sun,
                                         const Jitter& jitter, Where lanes) {
  if (medium.empty() || none(lanes)) return zero_unless(lanes, 1.0F);
  const Floats depth = depth_to_light(medium, rays, is_sun, jitter, lanes);
  return zero_unless(lanes, any(depth > 0) ? exp(-depth) : 1.0F);
}

/// For a surface. Whatever is visible hides a light from the lanes that `see` it, since their bounce will
/// meet that.
HWY_INLINE Floats visibility(const World& world, const Rays& rays, bool is_sun, const Jitter& jitter,
                             Where see, Where lanes) {
  Floats share;
  if (world.geometry.table().has_blends) [[unlikely]] {
    share = unblocked_share(world, kCastsShadow, rays, lanes);
    share = select(see, min(share, unblocked_share(world, kVisible, rays, lanes & see)), share);
  } else {
    lanes = unblocked(world, kCastsShadow, rays, lanes);
    if (any(lanes & see)) lanes = (lanes & !see) | unblocked(world, kVisible, rays, lanes & see);
    share = zero_unless(lanes, 1.0F);
  }
  if (!world.casters.has_field.empty()) keep_straight_light(world, rays, world.casters.fade, share);
  return share * transmittance_to_light(world.medium, rays, is_sun, jitter, share > 0);
}

/// The points of fog that the light reaches. Photons light only fog that is seen sharply; for the rest,
/// fields bend nothing.
HWY_INLINE Where lit_in_fog(const World& world, const Rays& rays, bool is_blurred, Where lanes) {
  lanes = unblocked(world, kCastsShadow, rays, lanes);
  if (world.casters.has_field.empty() || is_blurred) return lanes;
  Floats share = zero_unless(lanes, 1.0F);
  keep_straight_light(world, rays, 0, share);
  return share > 0;
}

/// Where, from 0 to 1, `is_before` turns false.
template <class Test>
HWY_INLINE Floats find_shadow_edge(const Test& is_before) {
  Floats edge = 0.5F;
  for (int halvings = 2; halvings <= 6; ++halvings) {
    const float step = 1 / float(1 << halvings);
    edge += select(is_before(edge), step, -step);
  }
  return edge;
}
