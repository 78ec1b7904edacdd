#include "material/texels.h"

#include "core/color.h"

namespace fieldbake {
namespace {

template <SampleType kType, bool kIsSrgb>
const float* linear_of_codes() {
  static const std::vector<float> kLinear = [] {
    std::vector<float> table(largest_code(kType) + 1);
    for (size_t code = 0; code < table.size(); ++code) {
      const double unit = double(code) / largest_code(kType);
      table[code] = float(kIsSrgb ? linear_from_srgb(unit) : unit);
    }
    return table;
  }();
  return kLinear.data();
}

template <SampleType kType>
const float* linear_of_codes(Reading reading) {
  return reading == Reading::kColor ? linear_of_codes<kType, true>() : linear_of_codes<kType, false>();
}

}  // namespace

Texels::Texels(const Image& image, Reading reading)
    : image_(image),
      first_(reading == Reading::kAlpha ? image.channels - 1 : 0),
      next_(reading == Reading::kAlpha || image.channels < 3 ? 0 : 1) {
  if (image.type == SampleType::kUint8) linear_ = linear_of_codes<SampleType::kUint8>(reading);
  if (image.type == SampleType::kUint16) linear_ = linear_of_codes<SampleType::kUint16>(reading);
}

}  // namespace fieldbake
