#include "formats/image/image.h"

#include "core/color.h"
#include "core/parallel.h"

namespace fieldbake {

Image::Image(int columns, int rows, int channel_count, SampleType sample_type)
    : width(columns),
      height(rows),
      channels(channel_count),
      type(sample_type),
      bytes(sample_count() * size_of(type) + kPadding) {
  std::fill(bytes.end() - kPadding, bytes.end(), 0);
}

void Image::set_srgb_code(size_t at, double linear) {
  if (type == SampleType::kUint8) {
    bytes[at] = srgb_byte(linear);
  } else {
    set_code(at, srgb_from_linear(linear));
  }
}

Grid Image::to_grid() const {
  Grid grid(GridLayout::image(width, height, channels));
  grid.names = channels < 3 ? std::vector<std::string>{"Y"} : std::vector<std::string>{"R", "G", "B"};
  if (has_alpha()) grid.names.emplace_back("A");
  parallel_for(sample_count(), 65536, [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) grid.values[at] = (*this)[at];
  });
  return grid;
}

}  // namespace fieldbake
