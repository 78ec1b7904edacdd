// From a field's record to its type's law.

template <class Type>
HWY_INLINE bool is(const FieldRecord& field) {
  constexpr uint8_t kNumber = kFieldTypes.number_of<Type>();
  return field.type == kNumber;
}

template <class Type>
HWY_INLINE const typename Type::Law& law_of(const FieldRecord& field) {
  return *reinterpret_cast<const typename Type::Law*>(field.law.data());
}

/// Calls `use` with the field's law.
template <class... Types, class Use>
HWY_INLINE void with_law(TypeList<Types...>, const FieldRecord& field, const Use& use) {
  void(((is<Types>(field) && (use(law_of<Types>(field)), true)) || ...));
}

/// Out of line, so that the commonest laws keep their registers.
HWY_NOINLINE inline void rarer_accel(const FieldLocals& locals, const Floats3& q, Floats3& result) {
  with_law(kFieldTypes, *locals.field, [&](const auto& law) HWY_ATTR { result = law.accel(locals, q); });
}

HWY_INLINE Floats3 local_accel(const FieldLocals& locals, const Floats3& q) {
  const FieldRecord& field = *locals.field;
  if (is<Radial>(field) && field.outline == Level::kSphere)
    return law_of<Radial>(field).from_point(locals, q);
  if (is<Schwarzschild>(field)) return law_of<Schwarzschild>(field).accel(locals, q);
  Floats3 result;
  rarer_accel(locals, Floats3(q), result);
  return result;
}

/// The index just inside the outline of a field that refracts there.
HWY_INLINE Floats index_at_outline(const FieldRecord& field, const Floats3& q) {
  Floats index = 1.0F;
  with_law(kFieldTypes, field, [&]<class Law>(const Law& law) HWY_ATTR {
    if constexpr (Refracting<Law>) index = law.index_at_outline(q);
  });
  return index;
}
