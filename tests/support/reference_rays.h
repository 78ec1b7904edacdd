// An independent tracer in double precision, written from the formulas in the manual and sharing no code
// with the real one. It knows nothing of edges, and finds them by halving its step.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "core/vec.h"

namespace fieldbake {

struct ReferenceField {
  std::string yaml;                 ///< the same field as a scene would hold it, on one line
  std::function<Vec3(Vec3)> accel;  ///< at a point in the world
};
using ReferenceFields = std::vector<ReferenceField>;

struct ReferencePlacement {
  Vec3 position, rotation, scale{1, 1, 1};
};

ReferenceField reference_luneburg(double radius, const ReferencePlacement& placement);
ReferenceField reference_fisheye(double radius, const ReferencePlacement& placement);

/// Of every kind and placement, within about 4 m of the origin.
ReferenceFields random_radial_fields(std::mt19937& random, int count);

/// The `fields` section of a scene, as a block that more lines may follow.
std::string yaml_of(const ReferenceFields& fields);

Vec3 reference_accel(const ReferenceFields& fields, Vec3 p);

/// The ray after `length` metres.
Ray reference_trace(const ReferenceFields& fields, Ray ray, double length);

}  // namespace fieldbake
