#include "formats/volume/grid_format.h"

#include <fmt/core.h>

#include "core/error.h"
#include "formats/bytes.h"
#include "formats/half.h"

namespace fieldbake {

// On one thread: converting a slab takes a fraction of the time that the system needs to store it.
void write_texels(const OrientedGrid& grid, int channels, Precision precision, Sink sink) {
  Buffer<float> floats;
  Buffer<uint16_t> halves;
  for (size_t begin = 0; begin < grid.rows(); begin += grid.slab_rows()) {
    const size_t end = std::min(grid.rows(), begin + grid.slab_rows());
    floats.resize((end - begin) * grid.layout().size[0] * channels);
    grid.read_rows(begin, end, channels, floats.data());
    if (precision == Precision::kHalf) {
      halves.resize(floats.size());
      halves_from_floats(floats, halves.data());
    }
    sink(precision == Precision::kHalf ? bytes_of(halves) : bytes_of(floats));
  }
}

void require_scalar_or_vector(const GridLayout& layout, std::string_view extension) {
  if (layout.channels > 3) {
    throw bad_input(fmt::format("a {} file holds one channel or vectors, but this grid has {} channels",
                                extension, layout.channels));
  }
}

void require_header(std::string_view bytes, size_t size) {
  if (bytes.size() < size) {
    throw bad_input(fmt::format("the file is cut off: it ends in its header, after {} bytes", bytes.size()));
  }
}

GridLayout layout_from_header(int dimensions, Vec3 counts, int channels) {
  const std::string size = dimensions == 2 ? fmt::format("{} x {}", counts.x, counts.y)
                                           : fmt::format("{} x {} x {}", counts.x, counts.y, counts.z);
  for (int axis = 0; axis < 3; ++axis) {
    if (!(counts[axis] >= 1) || counts[axis] != std::floor(counts[axis])) {
      throw bad_input(fmt::format("the header's size is {}, but sizes are whole numbers from 1", size));
    }
  }
  if (counts.x * counts.y * counts.z > kMostCells || largest(counts) == kMostCells) {
    throw bad_input(fmt::format("the header's size, {}, is over the limit of 2^31 cells for a grid", size));
  }
  return {dimensions, {int(counts.x), int(counts.y), int(counts.z)}, channels, {{}, counts}};
}

void require_data_size(std::string_view data, const GridLayout& layout, size_t value_size) {
  const size_t needed = layout.values() * value_size;
  if (data.size() == needed) return;
  throw bad_input(
      fmt::format("the file is {}: {} cells of {} channel{} take {} bytes, but {} follow the header",
                  data.size() < needed ? "cut off" : "too long", format_size(layout), layout.channels,
                  layout.channels == 1 ? "" : "s", needed, data.size()));
}

Grid read_texels(std::string_view data, const GridLayout& layout, Precision precision) {
  require_data_size(data, layout, precision == Precision::kHalf ? sizeof(uint16_t) : sizeof(float));
  Grid grid(layout);
  if (precision == Precision::kFloat) {
    std::memcpy(grid.values.data(), data.data(), data.size());
    return grid;
  }
  for (size_t i = 0; i < grid.values.size(); ++i) {
    grid.values[i] = float_from_half(number_at<uint16_t>(data, i * sizeof(uint16_t)));
  }
  return grid;
}

std::string format_size(const GridLayout& layout) {
  const auto [nx, ny, nz] = layout.size;
  return layout.dimensions == 2 ? fmt::format("{} x {}", nx, ny) : fmt::format("{} x {} x {}", nx, ny, nz);
}

std::string format_background(const GridLayout& layout) {
  const auto [x, y, z, w] = layout.background;
  return layout.channels == 1 ? fmt::format("{}", float(x))
                              : fmt::format("[{}, {}, {}]", float(x), float(y), float(z));
}

}  // namespace fieldbake
