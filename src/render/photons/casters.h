// The things that bend the light of suns and lamps. Shadow rays carry a light's straight rays as far as their
// first caster, and photons carry them from there on.
#pragma once

#include "field/field_set.h"
#include "geometry/geometry.h"
#include "material/materials.h"
#include "scene/snapshot.h"

namespace fieldbake {

struct Caster {
  int32_t field = -1, object = -1;  ///< its record; the other is -1
  /// It lies within the unit ball or the cube from -1 to 1, which these take into the world.
  Vec3 centre;
  Mat3 axes;
  bool is_ball = false;
  bool is_frosted = false;
  double core = 0;  ///< if it is not 0, light bends far more within this radius than further out

  double reach_along(Vec3 direction) const;
  double radius() const;
};

/// Whether light changes hands right at the field's outline, where its paths part anyway.
inline bool has_sharp_outline(const FieldRecord& field) {
  return field.is_lens || field.outline == Level::kUnitRod;
}

struct Casters {
  std::vector<Caster> all;
  std::vector<bool> has_field, has_object;  ///< by record; the first is empty if no field is a caster
  /// Round other fields, photons take over by degrees within this share of the field's size, so that no seam
  /// shows.
  float fade = 0;

  /// There are none without `render.caustics`.
  Casters(const SceneSnapshot& scene, const FieldSet& fields, const Geometry& geometry,
          const Materials& materials);
};

}  // namespace fieldbake
