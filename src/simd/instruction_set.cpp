#include "simd/instruction_set.h"

#if defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace fieldbake {
namespace {

/// Asks for the features that Highway compiles each target with.
std::vector<InstructionSet> detect() {
  std::vector sets{InstructionSet::kScalar};
#if defined(__x86_64__)
#define HAS(feature) __builtin_cpu_supports(feature)
  if (!(HAS("sse4.2") && HAS("pclmul") && HAS("aes"))) return sets;
  sets.push_back(InstructionSet::kSse4);
  if (!(HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("fma"))) return sets;
  sets.push_back(InstructionSet::kAvx2);
  if (!(HAS("avx512f") && HAS("avx512vl") && HAS("avx512dq") && HAS("avx512bw"))) return sets;
  sets.push_back(InstructionSet::kAvx512);
#undef HAS
#elif defined(__aarch64__)
  if (getauxval(AT_HWCAP) & HWCAP_AES) sets.push_back(InstructionSet::kNeon);
#endif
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
