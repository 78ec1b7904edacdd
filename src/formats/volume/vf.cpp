// Unity's .vf: "VF_V" for vectors or "VF_F" for floats, three uint16 sizes, and float32 values.
#include <fmt/core.h>

#include "core/error.h"
#include "formats/bytes.h"
#include "formats/volume/grid_format.h"

namespace fieldbake {
namespace {

constexpr size_t kKindAt = 3, kSizesAt = 4, kTexelsAt = 10;

void check_vf_grid(const GridLayout& layout, const GridOptions&, Warnings&) {
  require_scalar_or_vector(layout, ".vf");
  if (largest(layout.counts()) > UINT16_MAX) {
    throw bad_input(fmt::format("a .vf file holds at most {} cells a side, but this grid is {}", UINT16_MAX,
                                format_size(layout)));
  }
}

void encode_vf_grid(GridOutput& output, Sink sink) {
  const GridLayout& layout = output.grid.layout();
  sink(layout.channels == 1 ? "VF_F" : "VF_V");
  sink(bytes_of(std::array{uint16_t(layout.size[0]), uint16_t(layout.size[1]), uint16_t(layout.size[2])}));
  write_texels(output.grid, layout.channels == 1 ? 1 : 3, Precision::kFloat, sink);
}

StoredGrid decode_vf_grid(std::string_view bytes, const GridQuery&) {
  require_header(bytes, kTexelsAt);
  const char kind = bytes[kKindAt];
  if (kind != 'V' && kind != 'F') throw bad_input("this is not a .vf file: those start with VF_V or VF_F");
  const auto [nx, ny, nz] = number_at<std::array<uint16_t, 3>>(bytes, kSizesAt);
  const GridLayout layout = layout_from_header(3, {double(nx), double(ny), double(nz)}, kind == 'V' ? 3 : 1);
  return {.grid = read_texels(bytes.substr(kTexelsAt), layout, Precision::kFloat),
          .pads_depth = true,
          .pads_vector = true};
}

}  // namespace

extern const GridFormat kVf{.extension = ".vf",
                            .magic = "VF_",
                            .axes = Axes::kUnity,
                            .check = check_vf_grid,
                            .encode = encode_vf_grid,
                            .decode = decode_vf_grid};

}  // namespace fieldbake
