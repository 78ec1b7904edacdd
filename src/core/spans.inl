// Where a line is within a slab, a box or a ball. Its direction may have any length.

/// Finite, so that a ray in the plane of a face makes no NaN.
template <class T>
HWY_INLINE Lanes<T> finite_inverse(Lanes<T> x) {
  constexpr T kLeast = 1e-24;
  return T(1) / select(abs(x) < kLeast, kLeast, x);
}
template <class T>
HWY_INLINE Lanes3<T> finite_inverse(const Lanes3<T>& v) {
  return {finite_inverse(v.x), finite_inverse(v.y), finite_inverse(v.z)};
}

/// The distances between which a line is within something; empty if `first` is past `last`.
template <class T>
struct Spans {
  Lanes<T> first, last;

  HWY_INLINE Spans within(const Spans& other) const {
    return {max(first, other.first), min(last, other.last)};
  }
  HWY_INLINE Mask<T> is_filled() const { return first <= last; }
};

template <class T>
HWY_INLINE Spans<T> slab_span(Lanes<T> origin, Lanes<T> direction, Either<T> half) {
  const Lanes<T> inverse = finite_inverse(direction), a = (-half - origin) * inverse,
                 b = (half - origin) * inverse;
  return {min(a, b), max(a, b)};
}

template <class T>
HWY_INLINE Spans<T> box_span(const Lanes3<T>& origin, const Lanes3<T>& direction, const Either3<T>& half) {
  return slab_span(origin.x, direction.x, half.x)
      .within(slab_span(origin.y, direction.y, half.y))
      .within(slab_span(origin.z, direction.z, half.z));
}

/// From the line's closest point, which keeps its digits however far away the ray starts.
template <class T>
HWY_INLINE Spans<T> ball_span(const Lanes3<T>& origin, const Lanes3<T>& direction, Either<T> radius2) {
  const Lanes<T> inverse = T(1) / max(dot(direction, direction), T(1e-37));
  const Lanes<T> middle = -dot(origin, direction) * inverse;
  const Lanes3<T> closest = origin + direction * middle;
  const Lanes<T> room = radius2 - dot(closest, closest);
  if (none(room >= 0)) return {T(kEndless), T(-kEndless)};
  const Lanes<T> half = sqrt(max(room, T(0)) * inverse);
  return {select(room >= 0, middle - half, T(kEndless)), select(room >= 0, middle + half, T(-kEndless))};
}
