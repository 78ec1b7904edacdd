// What kernels may ask of the geometry. No lane's answer depends on its neighbours, or on the trees' shapes.

/// A triangle, or a face of a plain shape, of an object. The object is -1 for none.
struct Primitives {
  Ints object = -1, index = 0;
};

struct Rays {
  TwoFloat3 origin;
  Floats3 direction;  ///< of unit length
  Floats reach;
  /// The triangle that the ray leaves. It is passed over, since a sliver's test rounds too much to be
  /// cleared.
  Primitives from{};
};

struct Hits {
  Floats distance;  ///< the ray's reach where it hit nothing
  Primitives primitive{};
  Floats u = 0.0F, v = 0.0F;  ///< the barycentric weights of a triangle's second and third corners

  HWY_INLINE Where found() const { return below(-1, primitive.object); }
};

HWY_INLINE Primitives select(Where where, const Primitives& yes, const Primitives& no) {
  return {select_ints(where, yes.object, no.object), select_ints(where, yes.index, no.index)};
}
HWY_INLINE Hits select(Where where, const Hits& yes, const Hits& no) {
  return {select(where, yes.distance, no.distance), select(where, yes.primitive, no.primitive),
          select(where, yes.u, no.u), select(where, yes.v, no.v)};
}

/// The first surface of an object in that role. Where several coincide, it is the one of the lowest rank.
/// `seed` decides which blended surfaces a ray passes, and is by default its own hash. The pieces of one ray
/// share a seed, so that a surface which two of them meet gets one chance.
void intersect(const GeometryTable& geometry, Role role, const Rays& rays, const Where& lanes, Hits& hits,
               const Bits* seed = nullptr);

/// Takes the rays that an object in that role blocks out of `lanes`.
void keep_unblocked(const GeometryTable& geometry, Role role, const Rays& rays, Where& lanes);

/// The share of each ray that objects in that role let through, with nothing left to chance; 0 in other
/// lanes.
void find_transmittance(const GeometryTable& geometry, Role role, const Rays& rays, const Where& lanes,
                        Floats& share);

/// Takes out of `lanes` only rays that stay further than `margin` from every surface in that role.
void keep_near(const GeometryTable& geometry, Role role, const Rays& rays, const Floats& margin,
               Where& lanes);

/// A ray's hit, with what shading needs to know of it.
struct SurfacePoints {
  Floats3 normal;          ///< of the true surface, pointing outward
  Floats3 shading_normal;  ///< on the same side
  Floats3 snap;            ///< from the hit's point onto the surface
  Floats3 bulge;           ///< from there to the smooth surface that a mesh's normals describe
  Floats gap;              ///< how far off the surface a ray must start to clear it
  Ints material;           ///< among a mesh's own
};

/// `travelled` is the straight way that led to `point`, whose rounding the point shares.
void describe_surface(const GeometryTable& geometry, const Hits& hits, const TwoFloat3& point,
                      const Floats3& travelled, const Where& lanes, SurfacePoints& surface);

/// Where the point lies across a texture, with v down.
void find_uv(const GeometryTable& geometry, const Hits& hits, const TwoFloat3& point, const Where& lanes,
             Sample2& uv, size_t set = 0);

/// White and opaque where there are none.
void find_vertex_colors(const GeometryTable& geometry, const Hits& hits, const Where& lanes, Colors& color,
                        Floats& alpha);

/// The ways in which a texture's right and up lie on a surface. They may have any length, or none.
struct Tangents {
  Floats3 right, up;
};

void find_tangents(const GeometryTable& geometry, const Hits& hits, const TwoFloat3& point, size_t set,
                   const Where& lanes, Tangents& tangents);

/// Those of the lanes whose object's index passes the test.
template <class Test>
HWY_INLINE Where objects_where(const Primitives& hit, Where lanes, const Test& test) {
  Where found = nowhere();
  for_each_distinct(hit.object, lanes, [&](int32_t index, Where own) HWY_ATTR {
    if (test(index)) found = found | own;
  });
  return found;
}

/// How much further along `direction` a plain shape's surface lies when it is found in double.
void refine_distance(const GeometryTable& geometry, const Hits& hits, const TwoFloat3& point,
                     const Floats3& direction, const Where& lanes, Floats& further);
