#include "material/texels.h"

#include "core/color.h"

namespace fieldbake {
namespace {

template <SampleType kType>
const float* linear_of_codes() {
  static const std::vector<float> kLinear = [] {
    std::vector<float> table(largest_code(kType) + 1);
    for (size_t code = 0; code < table.size(); ++code)
      table[code] = float(linear_from_srgb(double(code) / largest_code(kType)));
    return table;
  }();
  return kLinear.data();
}

}  // namespace

Texels::Texels(const Image& image) : image_(image) {
  if (image.type == SampleType::kUint8) linear_ = linear_of_codes<SampleType::kUint8>();
  if (image.type == SampleType::kUint16) linear_ = linear_of_codes<SampleType::kUint16>();
}

}  // namespace fieldbake
