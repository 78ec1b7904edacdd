#include "formats/half.h"

#include <bit>

#define FIELDBAKE_KERNEL "formats/half.cpp"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {

HWY_INLINE void store_halves(Floats x, uint16_t* halves) {
  // As a float's bits. Its exponent has a bias of 127 where a half's has 15, and its fraction has 13 more
  // bits.
  constexpr int32_t kInfinite = 0x7F800000, kSmallestNormal = 113 << 23, kBiasChange = 112 << 23;
  const Ints magnitude = bit_cast<int32_t>(abs(x));
  const Floats held = min(abs(x), kLargestHalf);
  const Ints bits = bit_cast<int32_t>(held);
  const Ints normal = shift_right<13>(bits + (0xFFF - kBiasChange) + (shift_right<13>(bits) & 1));
  // Floats near 0.5 are as far apart as subnormal halves, so this addition does the rounding.
  const Ints subnormal = bit_cast<int32_t>(held + 0.5F) - std::bit_cast<int32_t>(0.5F);
  const Ints finite = select(bits < kSmallestNormal, subnormal, normal);
  const Ints special = select(magnitude > kInfinite, 0x7E00, 0x7C00);
  const Ints sign = shift_right<16>(bit_cast<int32_t>(x)) & 0x8000;
  const hn::Rebind<uint16_t, Ints::Tag> narrow;
  hn::StoreU(hn::DemoteTo(narrow, (select(magnitude < kInfinite, finite, special) | sign).raw), narrow,
             halves);
}

void round_to_halves(const float* floats, size_t count, uint16_t* halves) {
  size_t i = 0;
  for (; i + Floats::kCount <= count; i += Floats::kCount) store_halves(Floats::load(floats + i), halves + i);
  std::array<float, Floats::kCount> rest{};
  std::array<uint16_t, Floats::kCount> rounded{};
  std::copy(floats + i, floats + count, rest.begin());
  store_halves(Floats::load(rest.data()), rounded.data());
  std::copy_n(rounded.begin(), count - i, halves + i);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

void halves_from_floats(std::span<const float> floats, uint16_t* halves) {
  FIELDBAKE_DISPATCH(round_to_halves)(floats.data(), floats.size(), halves);
}

float float_from_half(uint16_t half) {
  const uint32_t sign = uint32_t(half & 0x8000) << 16, rest = uint32_t(half & 0x7FFF) << 13;
  if ((half & 0x7C00) == 0x7C00) return std::bit_cast<float>(sign | 0x7F800000 | rest);
  return std::bit_cast<float>(sign | rest) * 0x1p112F;
}

}  // namespace fieldbake
#endif
