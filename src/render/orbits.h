// Glowing gas in orbit round a black hole, whose light is shifted by its speed and by gravity.
#pragma once

#include "field/field_set.h"
#include "material/materials.h"
#include "scene/snapshot.h"

namespace fieldbake {

struct OrbitRecord {
  SplitPoint centre;
  Float3 axis;
  float inverse_mass, spin;
  float innermost;  ///< stable orbit: its Boyer-Lindquist radius, in masses
};

/// Finds each `orbits` that names no black hole.
void check_orbits(const SceneSnapshot& scene, ErrorList& errors);

/// For each of the materials' `orbiting`.
std::vector<OrbitRecord> orbits_of(const Materials& materials, const FieldSet& fields);

/// Colours of luminance 1, by the logarithm of their temperature.
const BakedColors& black_body_colors();

}  // namespace fieldbake
