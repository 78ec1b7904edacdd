// Grids as PNG pictures: data with no sRGB curve, or previews. JPEG and HDR pictures are read in the same
// way.
#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "formats/image/image_reader.h"
#include "formats/image/png_range.h"
#include "formats/image/png_reader.h"
#include "formats/image/png_writer.h"
#include "formats/volume/atlas.h"
#include "formats/volume/grid_format.h"
#include "formats/volume/preview.h"
#include "formats/volume/statistics.h"

namespace fieldbake {
namespace {

/// The layout is in the file's axes, where z is the axis that the slice names.
void check_slice(const GridLayout& layout, const GridOptions& options, Warnings& warnings) {
  if (layout.dimensions == 2) throw bad_input("'slice' is for a 3D bake, and this one is 2D");
  const auto [axis, at] = *options.slice;
  if (at < layout.bounds.min.z || at > layout.bounds.max.z) {
    throw bad_input(fmt::format("'slice' is at {0} = {1}, but the bake's {0} runs from {2} to {3}",
                                "xyz"[axis], at, layout.bounds.min.z, layout.bounds.max.z));
  }
  if (options.axes)
    warnings.emplace_back("'axes' has no effect beside 'slice', which is in the scene's axes");
}

void check_png_grid(const GridLayout& layout, const GridOptions& options, Warnings& warnings) {
  if (options.slice) check_slice(layout, options, warnings);
  if (options.range && options.range->low == options.range->high) {
    throw bad_input("the two ends of 'range' must differ");
  }
  if (options.colormap && !options.preview && layout.channels != 1) {
    throw bad_input(
        fmt::format("'colormap' needs one channel, but this grid has {}; 'preview: true' draws vectors",
                    layout.channels));
  }
  GridLayout shown = layout;
  if (options.preview) shown.size[2] = 1;
  atlas_layout(shown, options.preview ? std::nullopt : options.columns);
}

/// The slice that holds the place which was asked for, or else the middle one.
int previewed_slice(const GridLayout& layout, const GridOptions& options) {
  if (!options.slice) return layout.size[2] / 2;
  const double cells = (options.slice->at - layout.bounds.min.z) * layout.size[2] / layout.bounds.size().z;
  return std::min(int(cells), layout.size[2] - 1);
}

/// All the slices, or for a preview one.
Grid picture_of(const OrientedGrid& grid, const GridOptions& options) {
  if (!options.preview) return pack_atlas(grid, options.columns);
  GridLayout layout = grid.layout();
  const size_t first_row = size_t(previewed_slice(layout, options)) * layout.size[1];
  layout.dimensions = 2;
  layout.size[2] = 1;
  Grid slice(layout);
  grid.read_rows(first_row, first_row + layout.size[1], layout.channels, slice.values.data());
  return slice;
}

double top_speed(const Grid& vectors) {
  const int channels = vectors.layout.channels;
  double top = 0;
  for (size_t i = 0; i < vectors.values.size(); i += channels) {
    const float* v = &vectors.values[i];
    const double speed = length({v[0], v[1], channels > 2 ? v[2] : 0});
    if (std::isfinite(speed)) top = std::max(top, speed);
  }
  return top;
}

/// From the lowest value to the highest; for vectors, even about 0; for their preview, from 0 to the top
/// speed. Never empty.
Interval default_range(const Grid& picture, bool preview) {
  const bool is_vectors = picture.layout.channels > 1;
  Interval extent = is_vectors && preview ? Interval{0, top_speed(picture)} : finite_extent(picture.values);
  if (extent.low > extent.high) extent = {0, 0};
  const auto [low, high] = extent;
  if (!is_vectors) return {low, high > low ? high : low + std::max(1.0, std::abs(low))};
  const double peak = low == 0 && high == 0 ? 1 : std::max(-low, high);
  return {preview ? 0 : -peak, peak};
}

void encode_data(const Grid& picture, Interval range, SampleType type, bool is_opacity, Sink sink) {
  const GridLayout& layout = picture.layout;
  const int given = layout.channels, stored = is_opacity ? 4 : given == 2 ? 3 : given;
  const int first = is_opacity ? 3 : 0;
  const double filling = is_opacity ? 0 : unit_in_range(0, range, type);
  Image image(layout.size[0], layout.size[1], stored, type);
  parallel_for(layout.cells(), 65536, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      for (int c = 0; c < stored; ++c) {
        const bool is_given = c >= first && c < first + given;
        image.set_code(i * stored + c, is_given
                                           ? unit_in_range(picture.values[i * given + c - first], range, type)
                                           : filling);
      }
    }
  });
  encode_png(image, sink, range);
}

void encode_for_eyes(const Grid& picture, Interval range, const GridOutput& output, Sink sink) {
  const GridOptions& options = output.options;
  std::optional<Grid> walls;
  if (const Grid* given = output.hints.walls;
      given && output.orientation(given->layout).size == output.grid.layout().size) {
    walls = picture_of({*given, output.orientation}, options);
  }
  const PreviewStyle style{range, options.colormap.value_or(ColorMap::kViridis), walls ? &*walls : nullptr,
                           integers_of(options.bits)};
  encode_png(options.preview ? draw_preview(picture, style) : color_cells(picture, style), sink, range);
}

void encode_png_grid(GridOutput& output, Sink sink) {
  const GridOptions& options = output.options;
  const Grid picture = picture_of(output.grid, options);
  const bool is_opacity = output.hints.is_opacity && picture.layout.channels == 1;
  const bool is_packed = picture.layout.is_packed;
  Interval range = options.range             ? *options.range
                   : is_opacity || is_packed ? Interval{0, 1}
                                             : default_range(picture, options.preview);
  if (options.preview && picture.layout.channels > 1 && !is_packed && range.high > 0)
    range.low = std::max(range.low, 0.0);
  output.range = range;
  // False colour is cut on purpose, to bring out what is faint, so it gets no warning.
  if (options.preview || options.colormap) return encode_for_eyes(picture, range, output, sink);
  const SampleType type = integers_of(options.bits);
  if (options.range || is_packed) {
    if (const auto warning = describe_clipping(finite_extent(picture.values), range, type))
      output.warnings.push_back(*warning);
  }
  encode_data(picture, range, type, is_opacity, sink);
}

StoredGrid decode_picture_grid(std::string_view bytes, const GridQuery& query) {
  const auto [image, texts] =
      is_png(bytes) ? decode_png(bytes, query.memory) : Png{decode_image(bytes, query.memory)};
  query.memory.check_picture(image.width, image.height,
                             image.channels * (size_of(image.type) + sizeof(float)));
  return {.grid = image.to_grid(), .range = recorded_range(texts)};
}

}  // namespace

extern const GridFormat kPng{.extension = ".png",
                             .magic = "\x89PNG",
                             .options = "bits columns range colormap preview",
                             .check = check_png_grid,
                             .encode = encode_png_grid,
                             .decode = decode_picture_grid};
extern const GridFormat kJpg{.extension = ".jpg", .magic = "\xFF\xD8\xFF", .decode = decode_picture_grid};
extern const GridFormat kJpeg{.extension = ".jpeg", .magic = "\xFF\xD8\xFF", .decode = decode_picture_grid};
extern const GridFormat kHdr{.extension = ".hdr", .magic = "#?", .decode = decode_picture_grid};

}  // namespace fieldbake
