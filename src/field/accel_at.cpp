#include "field/accel_at.h"

#include "core/buffer.h"
#include "field/types.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
#include "core/ray_kernel.inl"
#include "field/fields.inl"

void accel_at(const FieldTable& table, const Float3& high, const Float3& rest, void* scratch,
              Float3& result) {
  Surroundings around(table, scratch);
  around.gather({Floats3::splat(high), Floats3::splat(rest)}, first_lanes<float>(Floats::kCount));
  const Floats3 sum = around.accel(Floats3::zero(), Floats3::zero());
  for (int axis = 0; axis < 3; ++axis) result[axis] = hn::GetLane(sum[axis].raw);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

Vec3 accel_at(const FieldTable& table, Vec3 p) {
  Float3 result;
  Buffer<char> scratch(table.field_count * kScratchBytesAField);
  FIELDBAKE_DISPATCH(accel_at)(table, narrow(p), narrow_rest(p), scratch.data(), result);
  return {result[0], result[1], result[2]};
}

}  // namespace fieldbake
#endif
