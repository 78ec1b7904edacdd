// Hashes on lanes, which are all the chance that kernels have.

/// Chris Wellons's `lowbias32`.
HWY_INLINE Bits hash(Bits x) {
  x = (x ^ shift_right<16>(x)) * 0x7FEB352DU;
  x = (x ^ shift_right<15>(x)) * 0x846CA68BU;
  return x ^ shift_right<16>(x);
}

HWY_INLINE Bits hash(Bits seed, const Floats3& v) {
  for (int axis = 0; axis < 3; ++axis) seed = hash(seed + bit_cast<uint32_t>(v[axis] + 0.0F));  // -0 as 0
  return seed;
}

HWY_INLINE Bits hash_ray(const TwoFloat3& origin, const Floats3& direction) {
  return hash(hash(hash(0U, origin.high), origin.rest), direction);
}

/// Between 0 and 1, and never either.
HWY_INLINE Floats unit_of(Bits x) { return to_floats(bit_cast<int32_t>(shift_right<8>(x) | 1U)) * 0x1p-24F; }
