// A field's settings: what bends rays, and where it stands.
#pragma once

#include <memory>
#include <optional>

#include "schema/assets.h"
#include "schema/placement.h"

namespace fieldbake {

struct FieldLayout;

/// The settings of one of the types in field/types.
class FieldType {
 public:
  virtual ~FieldType() = default;

  virtual void describe(Keys& keys) = 0;
  /// Whether it casts caustics, unless the scene says.
  virtual bool is_caster() const = 0;
  virtual bool is_black_hole() const = 0;
  /// Throws bad_input if a bake has the wrong shape; this needs no baking.
  virtual void check(const Assets& assets) const = 0;
  /// Throws bad_input for that too, and if a bake's values do not suit.
  virtual FieldLayout lay_out(const Placement& placement, const Assets& assets) const = 0;
  /// The same field, repeated along the sides of a flat tile if it has their period.
  virtual std::shared_ptr<FieldType> repeated_with(const Box& tile, const Placement& placement,
                                                   const Assets& assets) const = 0;
};

struct FieldSettings {
  Provenance provenance;
  std::shared_ptr<FieldType> type;
  Placement placement;
  std::optional<bool> caustics;

  void describe(Keys& keys);
};

}  // namespace fieldbake
