// An independent tracer in double precision, written from the formulas in the manual and sharing no code
// with the real one. It knows nothing of edges, and finds them by halving its step.
#pragma once

#include <random>

#include "scene/snapshot.h"

namespace fieldbake {

/// Of the radial fields and the smooth lenses.
Vec3 reference_accel(const Table<FieldSettings>& fields, Vec3 p);

/// The ray after `length` metres.
Ray reference_trace(const Table<FieldSettings>& fields, Ray ray, double length);

/// A scene of radial fields of every kind and placement, within about 4 m of the origin.
std::string random_radial_fields(std::mt19937& random, int count);

}  // namespace fieldbake
