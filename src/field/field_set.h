// All of a scene's fields, in a tree so that a ray pays only for those that it meets.
#pragma once

#include "core/bvh.h"
#include "field/field_table.h"
#include "field/settings.h"
#include "schema/assets.h"

namespace fieldbake {

class FieldSet {
 public:
  /// The assets must outlive this. Throws bad_input.
  FieldSet(const Table<FieldSettings>& fields, const Assets& assets);

  bool empty() const { return records_.empty(); }
  FieldTable table() const;

  /// How far the ray flies straight for certain; `reach` if it comes near no field before that.
  double first_contact(const Ray& ray, double reach) const;

  /// The sum of all fields' accelerations, in radians a metre, as the tracer feels it.
  Vec3 accel_at(Vec3 p) const;

 private:
  /// Where the tracer takes a ray over: just within a plain sphere, and otherwise a little outside.
  struct Hull {
    Vec3 centre;
    Mat3 unit_from_world;
    double radius2;  ///< of a ball that holds it
    double exact2;   ///< its radius squared if it is a plain sphere, and else 0
    bool is_ball;    ///< if not, it is the cube from -1 to 1

    Span span(const Ray& ray) const;
  };

  std::vector<FieldRecord> records_;
  std::vector<Band> bands_;
  std::vector<Hull> hulls_;
  Bvh tree_;
  std::vector<FieldNode> nodes_;
};

}  // namespace fieldbake
