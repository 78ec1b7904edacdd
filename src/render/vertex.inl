// Where a path turns: on a surface, or in fog.

/// A hit, with its material looked up.
struct Surface {
  SurfacePoints point;
  ShadedPoints material;
};

/// Changes the material and the shading normal as the material's SurfaceMaps say.
void apply_maps(const World& world, const Hits& hits, const TexturePoints& point, const Where& lanes,
                Surface& surface);

/// `travelled` is the straight way that led to `position`.
HWY_INLINE void read_surface(const World& world, const Hits& hits, const TwoFloat3& position,
                             const Floats3& travelled, Where lanes, Surface& surface) {
  const GeometryTable geometry = world.geometry.table();
  describe_surface(geometry, hits, position, travelled, lanes, surface.point);
  const TwoFloat3 snapped = beside(position, surface.point.snap);
  TexturePoints point{snapped, surface.point.gap};
  if (world.materials.has_images()) find_uv(geometry, hits, position, lanes, point.uv);
  look_up_materials(world.materials, hits.primitive.object, surface.point.material, point, lanes,
                    surface.material);
  if (world.materials.has_maps()) apply_maps(world, hits, point, lanes, surface);
}

/// How a surface is seen.
struct Sighting {
  TwoFloat3 origin, position;  ///< the ray's start and its end
  Floats3 direction;           ///< at its end
};

/// Shifts the emission of gas that `orbits`. `redshift` is the frequency seen over that sent; 1 for the rest.
void shift_orbiting(const World& world, const Hits& hits, const Sighting& sight, const Where& lanes,
                    Surface& surface, Floats& redshift);

class Vertex {
 public:
  /// `step_back` is a short way along the ray that came. Rays leave from there, or from as far beyond the
  /// surface, since in a corner the normal alone may lead through the next wall.
  HWY_INLINE Vertex(const Bsdf& bsdf, const TwoFloat3& position, const SurfacePoints& point,
                    const Primitives& hit, const Floats3& step_back, Phase phase)
      : bsdf_(bsdf),
        phase_(phase),
        lift_(bsdf.frame().facing * point.gap + step_back),
        origin_(position + (point.snap + lift_)),
        bulge_(point.bulge),
        hit_(hit),
        view_(-bsdf.frame().to_eye),
        in_fog_(nowhere()),
        has_bulge_((dot(point.bulge, bsdf.frame().facing) > 0) & !bsdf.is_glass()) {}

  HWY_INLINE void move_into_fog(const Spots& spots, Where lanes) {
    in_fog_ = lanes;
    origin_ = select(lanes, spots.position, origin_);
    view_ = spots.view;
    hit_.object = select_ints(lanes, -1, hit_.object);
    has_bulge_ = has_bulge_ & !lanes;
  }

  HWY_INLINE const TwoFloat3& origin() const { return origin_; }
  HWY_INLINE Where in_fog() const { return in_fog_; }
  HWY_INLINE Where is_glass() const { return bsdf_.is_glass() & !in_fog_; }
  HWY_INLINE Where is_glossy() const { return bsdf_.is_glossy() & !in_fog_; }
  HWY_INLINE Where has_lobes() const { return bsdf_.has_lobes() | in_fog_; }
  HWY_INLINE const Floats3& facing() const { return bsdf_.frame().facing; }
  /// As the light tree takes it.
  HWY_INLINE Floats3 normal() const { return zero_unless(is_opaque(), bsdf_.frame().normal); }

  /// A smoothed normal lets in light from under an opaque face, where no bounce can go. The pdf is 0 there.
  HWY_INLINE BsdfValue eval(const Floats3& direction) const {
    BsdfValue value = bsdf_.eval(direction);
    value.pdf = zero_unless(!is_under(direction), value.pdf);
    if (none(in_fog_)) return value;
    const Floats share = phase_.eval(view_, direction);
    return {select(in_fog_, Colors::all(share), value.f), select(in_fog_, share, value.pdf)};
  }

  HWY_INLINE BsdfSample sample(const Sample2& sample, Floats pick) const {
    const BsdfSample result = bsdf_.sample(sample, pick);
    if (none(in_fog_)) return result;
    const Floats3 direction = phase_.sample(view_, sample);
    return {select(in_fog_, direction, result.direction), select(in_fog_, Colors::all(1.0F), result.weight),
            select(in_fog_, phase_.eval(view_, direction), result.pdf)};
  }

  /// A bounce that points under an opaque face is mirrored back out, so that no light is lost. It leaves
  /// whatever is sampled directly to those samples.
  HWY_INLINE void fold(BsdfSample& bounce) const {
    const Where is_astray = is_under(bounce.direction);
    if (none(is_astray)) return;
    bounce.direction = select(is_astray, reflect(bounce.direction, bsdf_.frame().facing), bounce.direction);
    bounce.pdf = zero_unless(!is_astray, bounce.pdf);
  }

  HWY_INLINE Rays ray_along(const Floats3& direction, Floats reach) const {
    const Where is_through = is_glass() & (dot(direction, bsdf_.frame().facing) < 0);
    return {any(is_through) ? select(is_through, origin_ + lift_ * -2.0F, origin_) : origin_, direction,
            reach, hit_};
  }

  /// As though the surface were not there.
  HWY_INLINE Rays ray_through(const Floats3& direction) const {
    return {origin_ + lift_ * -2.0F, direction, kEndless, hit_};
  }

  /// Toward a light that far off. At a graze it starts on the smooth surface that a mesh's normals describe,
  /// whose terminator has no steps.
  HWY_INLINE Rays ray_to(const Floats3& direction, Floats distance) const {
    constexpr float kGraze = 0.1F;
    Rays rays = ray_along(direction, distance);
    rays.from.object = select_ints(is_under(direction), -1, hit_.object);
    const Floats rise = 1 - dot(direction, bsdf_.frame().facing) * (1 / kGraze);
    const Where is_lifted = has_bulge_ & (rise > 0), is_aimed = is_lifted & (distance < kEndless);
    if (none(is_lifted)) return rays;
    const Floats3 offset = bulge_ * min(rise, 1.0F), way = direction * distance - offset;
    rays.origin = select(is_lifted, origin_ + offset, rays.origin);
    rays.direction = select(is_aimed, unit(way), direction);
    rays.reach = select(is_aimed, dot(way, rays.direction), distance);
    return rays;
  }

 private:
  HWY_INLINE Where is_opaque() const { return !(bsdf_.is_glass() | in_fog_); }
  HWY_INLINE Where is_under(const Floats3& direction) const {
    return is_opaque() & (dot(direction, bsdf_.frame().facing) < 0);
  }

  const Bsdf& bsdf_;
  Phase phase_;
  Floats3 lift_;  ///< from the surface to the origin
  TwoFloat3 origin_;
  Floats3 bulge_;
  Primitives hit_;
  Floats3 view_;  ///< in fog
  Where in_fog_, has_bulge_;
};
