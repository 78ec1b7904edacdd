#include "material/ggx_albedo.h"

#include "core/ray_kernel.h"

#include "material/settings.h"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "core/ray_kernel.inl"
#include "material/ggx.inl"
// clang-format on

void integrate_ggx(GgxAlbedo& table) {
  constexpr int kSide = GgxAlbedo::kSide, kRings = 48, kSpokes = 12;
  static_assert(kSide * kSide % kMostLanes == 0);
  for (int first = 0; first < kSide * kSide; first += Floats::kCount) {
    const Floats entry = Floats::counting(float(first)), row = floor((entry + 0.5F) / float(kSide));
    const Floats alpha = max(square(row / float(kSide - 1)), kMirrorAlpha);
    const Floats cos_eye = max(square((entry - row * float(kSide)) / float(kSide - 1)), 1e-4F);
    const Floats3 to_eye{sqrt(1 - cos_eye * cos_eye), 0.0F, cos_eye};
    Floats scale = 0.0F, bias = 0.0F;
    for (int ring = 0; ring < kRings; ++ring) {
      // The rings crowd toward the lobe's long tail, where the light is lost. Half of each is enough.
      const float s = (float(ring) + 0.5F) / kRings;
      for (int spoke = 0; spoke < kSpokes; ++spoke) {
        const Floats3 half =
            sample_visible_normal(alpha, to_eye, {(float(spoke) + 0.5F) / (2 * kSpokes), 1 - s * s});
        const Floats cos_light = max(reflect(-to_eye, half).z, 0.0F);
        const Floats unmasked = V_SmithGGXCorrelated(alpha, cos_eye, cos_light) * cos_light /
                                visible_normal_norm(alpha, cos_eye) * (2 * s / (kRings * kSpokes));
        const Floats grazing = schlick_weight(dot(half, to_eye));
        scale += unmasked * (1 - grazing);
        bias += unmasked * grazing;
      }
    }
    const Spilled<float> scales(scale), biases(bias);
    for (int lane = 0; lane < Floats::kCount; ++lane)
      table.entries[first + lane] = {scales[lane], biases[lane]};
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

const GgxAlbedo& GgxAlbedo::table() {
  static const GgxAlbedo kTable = [] {
    GgxAlbedo table{};
    FIELDBAKE_DISPATCH(integrate_ggx)(table);
    return table;
  }();
  return kTable;
}

}  // namespace fieldbake
#endif
