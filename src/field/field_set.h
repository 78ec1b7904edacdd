// All of a scene's fields, in a tree so that a ray pays only for those that it meets.
#pragma once

#include "core/bvh.h"
#include "field/layout.h"
#include "field/settings.h"
#include "schema/assets.h"

namespace fieldbake {

/// What light needs to know of a field, beside its record.
struct FieldFacts {
  std::string name;
  Box bounds;
  bool is_caster;
  std::optional<BlackHole> black_hole;
};

class FieldSet {
 public:
  /// The assets must outlive this. Throws bad_input.
  FieldSet(const Table<FieldSettings>& fields, const Assets& assets);

  bool empty() const { return records_.empty(); }
  FieldTable table(bool is_forward = false) const;
  /// In the order of the table's records.
  std::span<const FieldFacts> facts() const { return facts_; }

  /// The sum of all fields' accelerations, in radians a metre, as the tracer feels it.
  Vec3 accel_at(Vec3 p) const;

 private:
  std::vector<FieldRecord> records_;
  std::vector<FieldFacts> facts_;
  std::vector<Band> bands_;
  float finest_ = kEndless;
  FlatBalls flat_balls_{};
  Bvh tree_;
  std::vector<FieldNode> nodes_;
};

}  // namespace fieldbake
