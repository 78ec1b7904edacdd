// From a field's settings to its record.
#pragma once

#include "field/field_table.h"
#include "scene/assets.h"
#include "scene/field.h"

namespace fieldbake {

struct CompiledField {
  FieldRecord record;
  std::vector<Band> bands;
  Box bounds;
  /// Takes the field into the unit ball if it is a sphere, and otherwise into the cube from -1 to 1.
  Mat3 unit_from_world;
  Vec3 centre;
};

/// Throws bad_input if a grid's bake has the wrong shape; this needs no baking.
void check_field(const FieldSettings& field, const Assets& assets);

/// Throws bad_input if a grid's index is not positive everywhere.
CompiledField compile_field(const FieldSettings& field, const Assets& assets);

}  // namespace fieldbake
