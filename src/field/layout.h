// A field made ready for the kernels, and the outlines that its type may start from.
#pragma once

#include <cstring>
#include <optional>
#include <vector>

#include "field/field_table.h"
#include "schema/placement.h"

namespace fieldbake {

/// As the world sees it.
struct BlackHole {
  Vec3 centre, axis;
  double mass, spin;
};

struct FieldLayout {
  FieldRecord record;
  std::vector<Band> bands;  ///< none if the field takes up no room
  Box bounds;
  Vec3 centre;
  double stretch = 1;  ///< the record's lengths for each local one
  std::optional<BlackHole> black_hole;

  /// A sphere's level at a local radius.
  float level(double radius) const { return float(square(radius * stretch)); }
  /// A sphere swallows the rays that come within this local radius.
  void absorb_within(double radius) { record.absorbing = bands.front().low = level(radius); }
  /// The force goes to the world by the placement itself, as a push does and a gradient does not.
  void push_by(const Placement& placement);

  template <class Law>
  FieldLayout& with(const Law& law) {
    static_assert(sizeof(Law) <= sizeof(record.law) && std::is_trivially_copyable_v<Law>);
    std::memcpy(record.law.data(), &law, sizeof(Law));
    return *this;
  }
};

/// A law then sees lengths in local units, times `stretch`.
FieldLayout sphere_layout(const Placement& placement, double radius);

/// A sphere whose index is smooth at the centre, and falls to 1 at the rim.
FieldLayout lens_layout(const Placement& placement, double radius);

/// A sphere of 1000 masses, unless it is given a radius.
FieldLayout black_hole_layout(const Placement& placement, double mass, double spin,
                              std::optional<double> radius);

/// All within `radius` of a centred box. A law sees local units.
FieldLayout rounded_box_layout(const Placement& placement, Vec3 size, double radius);

/// A cube or a rod that fills the `local` box, across which a law sees coordinates from -1 to 1.
FieldLayout unit_layout(const Placement& placement, Level outline, const Box& local);

/// A unit cube whose bands are ranges of y, and are left to the caller.
FieldLayout layered_layout(const Placement& placement, const Box& local);

}  // namespace fieldbake
