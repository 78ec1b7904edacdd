// The field kernel, for one point.
#pragma once

#include "core/vec.h"
#include "field/field_table.h"

namespace fieldbake {

/// The table must hold a field.
Vec3 accel_at(const FieldTable& table, Vec3 p);

}  // namespace fieldbake
