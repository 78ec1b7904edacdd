// Compiles a source file once for each instruction set, and picks among the copies at run time.
//
//   #include "folder/file.h"                 // ordinary headers first
//
//   #include "simd/dispatch.h"
//
//   HWY_BEFORE_NAMESPACE();
//   namespace fieldbake::HWY_NAMESPACE {
//   void kernel(...) { ... }                 // or #include "folder/kernel.inl"
//   }
//   HWY_AFTER_NAMESPACE();
//
//   #if HWY_ONCE
//   namespace fieldbake { void run(...) { FIELDBAKE_DISPATCH(kernel)(...); } }
//   #endif
//
// The whole translation unit, with this header, is read again for each instruction set.

#ifndef FIELDBAKE_DISPATCH
#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "simd/instruction_set.h"

#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_EMU128 | HWY_NEON | HWY_SSE4 | HWY_AVX2 | HWY_AVX3))
#define HWY_TARGET_INCLUDE __BASE_FILE__

#define FIELDBAKE_DISPATCH(kernel)                                                   \
  (std::array<decltype(HWY_CHOOSE_FALLBACK(kernel)), 5>{                             \
      HWY_CHOOSE_FALLBACK(kernel), HWY_CHOOSE_NEON(kernel), HWY_CHOOSE_SSE4(kernel), \
      HWY_CHOOSE_AVX2(kernel), HWY_CHOOSE_AVX3(kernel)}[static_cast<int>(active_instruction_set())])
#endif

#include <hwy/foreach_target.h>

// Highway's kind of include guard, which opens again for each instruction set.
#if defined(FIELDBAKE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef FIELDBAKE_LANES
#undef FIELDBAKE_LANES
#else
#define FIELDBAKE_LANES
#endif

#if HWY_IS_ASAN
#undef HWY_INLINE
#define HWY_INLINE inline __attribute__((always_inline))
#endif
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
inline constexpr int kLaneLimit = kMostLanes;
#include "simd/lanes.inl"
// Checked at every access and inlined whole, a kernel would take many minutes to compile. The lane operations
// stay inlined, or it would take as long to run.
#if HWY_IS_ASAN
#undef HWY_INLINE
#define HWY_INLINE inline
#endif
#include "simd/series.inl"
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
