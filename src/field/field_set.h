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

  /// The sum of all fields' accelerations, in radians a metre, as the tracer feels it.
  Vec3 accel_at(Vec3 p) const;

 private:
  std::vector<FieldRecord> records_;
  std::vector<Band> bands_;
  Bvh tree_;
  std::vector<FieldNode> nodes_;
};

}  // namespace fieldbake
