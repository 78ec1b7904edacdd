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

HWY_INLINE Radial::Folded folded_law_of(const FieldRecord& field) {
  return {law_of<Radial>(field).dead_radius};
}

/// Calls `use` with the field's law.
template <class... Types, class Use>
HWY_INLINE void with_law(TypeList<Types...>, const FieldRecord& field, const Use& use) {
  void(((is<Types>(field) && (use(law_of<Types>(field)), true)) || ...));
}

/// Out of line, so that the commonest law keeps its registers.
HWY_NOINLINE inline void rarer_accel(const FieldLocals& locals, const Floats3& q, const Floats3& heading,
                                     bool is_forward, Floats3& result) {
  with_law(kFieldTypes, *locals.field, [&]<class Law>(const Law& law) HWY_ATTR {
    if constexpr (Dragging<Law>) {
      result = law.dragged_accel(q, to_local(*locals.field, heading), is_forward);
    } else if constexpr (General<Law>) {
      result = law.accel(locals, q);
    } else {
      result = q * law.pull(locals, dot(q, q));
    }
  });
}

/// `heading` is in the world's axes.
HWY_INLINE Floats3 local_accel(const FieldLocals& locals, const Floats3& q, const Floats3& heading,
                               bool is_forward) {
  const FieldRecord& field = *locals.field;
  if (is<Radial>(field) && field.outline == Level::kSphere)
    return q * law_of<Radial>(field).pull(locals, dot(q, q));
  Floats3 result;
  rarer_accel(locals, Floats3(q), Floats3(heading), is_forward, result);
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
