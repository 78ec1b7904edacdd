// What a grid format provides, and what formats share. A format is one file, and a line in the table of
// grid_file.cpp.
#pragma once

#include "formats/volume/axes.h"
#include "formats/volume/grid_file.h"

namespace fieldbake {

using Warnings = std::vector<std::string>;

/// A grid on its way into a file.
struct GridOutput {
  OrientedGrid grid;  ///< in the file's axes
  const GridOptions& options;
  const GridHints& hints;
  const Orientation& orientation;
  std::optional<Interval> range;  ///< set by a format that scales the values
  Warnings warnings;
};

struct GridFormat {
  std::string_view extension;
  std::string_view magic;  ///< the bytes that such a file starts with
  Axes axes = Axes::kYUp;
  std::string_view options;     ///< those that it heeds, besides `axes` and `flip_y`
  bool read_as_halves = false;  ///< by its engine, whatever the file holds
  /// Throws bad_input if the format cannot hold such a grid, which is in the file's axes. Optional.
  void (*check)(const GridLayout&, const GridOptions&, Warnings&) = nullptr;
  void (*encode)(GridOutput&, Sink) = nullptr;
  /// The bytes start with `magic`.
  StoredGrid (*decode)(std::string_view bytes, const GridQuery&) = nullptr;
  /// Only for a format whose files may hold several grids.
  void (*encode_several)(std::span<GridOutput>, Sink) = nullptr;
  std::vector<StoredGrid> (*decode_all)(std::string_view bytes, const GridQuery&) = nullptr;
};

/// Streams the values, padded to `channels` a cell, as floats or halves.
void write_texels(const OrientedGrid& grid, int channels, Precision precision, Sink sink);

/// Throws bad_input unless the grid holds one value or a vector in each cell.
void require_scalar_or_vector(const GridLayout& layout, std::string_view extension);

/// Throws bad_input if the file ends within its first `size` bytes.
void require_header(std::string_view bytes, size_t size);

/// Unit cells, from the sizes in a header. Throws bad_input unless they are whole, positive and within
/// limits.
GridLayout layout_from_header(int dimensions, Vec3 counts, int channels);

/// Throws bad_input unless `data` is exactly the grid's values, of `value_size` bytes each.
void require_data_size(std::string_view data, const GridLayout& layout, size_t value_size);

/// Checks the size of `data` before it takes any memory.
Grid read_texels(std::string_view data, const GridLayout& layout, Precision precision);

/// Such as "16 x 16 x 8".
std::string format_size(const GridLayout& layout);

/// Such as "0.75" or "[1, 0, 0]".
std::string format_background(const GridLayout& layout);

}  // namespace fieldbake
