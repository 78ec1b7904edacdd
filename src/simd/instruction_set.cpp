#include "simd/instruction_set.h"

#include "simd/dispatch.h"

#if HWY_ONCE

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace fieldbake {
namespace {

/// Asks for the features that Highway compiles each target with.
std::vector<InstructionSet> sets_of_this_cpu() {
  std::vector sets{InstructionSet::kScalar};
#if defined(__x86_64__)
#define HAS(feature) __builtin_cpu_supports(feature)
  if (!(HAS("sse4.2") && HAS("pclmul") && HAS("aes"))) return sets;
  sets.push_back(InstructionSet::kSse4);
  // Not every compiler's __builtin_cpu_supports knows F16C.
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  const bool has_f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
  if (!(HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("fma") && has_f16c)) return sets;
  sets.push_back(InstructionSet::kAvx2);
  if (!(HAS("avx512f") && HAS("avx512vl") && HAS("avx512dq") && HAS("avx512bw"))) return sets;
  sets.push_back(InstructionSet::kAvx512);
#undef HAS
#elif defined(__aarch64__)
  sets.push_back(InstructionSet::kNeon);
#endif
  return sets;
}

/// Highway leaves out the targets that the compiler cannot build, and their kernels are then null.
std::vector<InstructionSet> detect() {
  constexpr std::array<int64_t, 5> kTargets{~0, HWY_NEON, HWY_SSE4, HWY_AVX2, HWY_AVX3};
  std::vector<InstructionSet> sets = sets_of_this_cpu();
  std::erase_if(sets, [&](InstructionSet set) { return (HWY_TARGETS & kTargets[int(set)]) == 0; });
  return sets;
}

InstructionSet& active() {
  static InstructionSet set = supported_instruction_sets().back();
  return set;
}

}  // namespace

const std::vector<InstructionSet>& supported_instruction_sets() {
  static const std::vector<InstructionSet> kSets = detect();
  return kSets;
}

InstructionSet active_instruction_set() { return active(); }

void use_instruction_set(InstructionSet set) { active() = set; }

}  // namespace fieldbake

#endif
