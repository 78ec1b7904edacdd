#include "field/settings.h"

#include "field/types.h"
#include "simd/one_lane.h"

namespace fieldbake {
namespace one_lane {
#include "core/ray_kernel.inl"
#include "field/types.inl"
}  // namespace one_lane

namespace {

template <class Type>
class Listed final : public FieldType {
 public:
  static std::shared_ptr<FieldType> make() { return std::make_shared<Listed>(); }

  void describe(Keys& keys) override { settings_.describe(keys); }
  bool is_caster() const override { return Type::kIsCaster; }
  bool is_black_hole() const override {
    return requires { settings_.mass; };
  }

  void check(const Assets& assets) const override {
    if constexpr (requires { settings_.check(assets); }) settings_.check(assets);
  }

  FieldLayout lay_out(const Placement& placement, const Assets& assets) const override {
    check(assets);
    FieldLayout field = settings_.lay_out(placement, assets);
    field.record.type = one_lane::kFieldTypes.number_of<Type>();
    field.record.refracts = one_lane::Refracting<typename Type::Law>;
    field.record.is_central = field.record.is_round && one_lane::Central<typename Type::Law>;
    return field;
  }

  std::shared_ptr<FieldType> repeated_with(const Box& tile, const Placement& placement,
                                           const Assets& assets) const override {
    const auto copy = std::make_shared<Listed>(*this);
    if constexpr (requires { &Type::repeat_with; }) copy->settings_.repeat_with(tile, placement, assets);
    return copy;
  }

 private:
  Type settings_;
};

template <class... Types>
const std::vector<KindOf<FieldType>>& kinds_in(TypeList<Types...>) {
  static const std::vector<KindOf<FieldType>> kKinds{{Types::kName, Listed<Types>::make}...};
  return kKinds;
}

}  // namespace

void FieldSettings::describe(Keys& keys) {
  keys.add_kind("type", type, kinds_in(one_lane::kFieldTypes),
                "A push along the radius, or a refractive index.");
  placement.describe(keys);
  keys.add("caustics", caustics, "Whether it bends suns and lamps, with `render.caustics`.")
      .by_default("true, but not for air and black holes");
}

}  // namespace fieldbake
