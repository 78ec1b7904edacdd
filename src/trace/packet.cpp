#include "trace/packet.h"

#include <bit>
#include <span>

#include "core/bvh.h"
#include "field/types.h"

#define FIELDBAKE_KERNEL "trace/packet.cpp"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// Each builds on those before it.
// clang-format off
#include "field/fields.inl"
#include "trace/step_limits.inl"
#include "trace/runge_kutta.inl"
#include "trace/edges.inl"
#include "trace/snell.inl"
#include "trace/advance.inl"
// clang-format on

int lane_count() { return Floats::kCount; }

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

int lane_count() { return FIELDBAKE_DISPATCH(lane_count)(); }

LaneEvents advance(const FieldTable& fields, const StepLimits& limits, int fewest, Packet& packet,
                   void* scratch) {
  return FIELDBAKE_DISPATCH(advance)(fields, limits, fewest, packet, scratch);
}

}  // namespace fieldbake
#endif
