// Grids as PNG pictures: data with no sRGB curve, or previews. JPEG and HDR pictures are read in the same
// way.
#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "formats/atlas.h"
#include "formats/grid_format.h"
#include "formats/image_reader.h"
#include "formats/png_writer.h"
#include "formats/preview.h"

namespace fieldbake {
namespace {

void check(const GridLayout& layout, const GridOptions& options, Warnings&) {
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

/// All the slices, or for a preview the middle one.
Grid picture_of(const OrientedGrid& grid, const GridOptions& options) {
  if (!options.preview) return pack_atlas(grid, options.columns);
  GridLayout layout = grid.layout();
  const size_t first_row = size_t(layout.size[2] / 2) * layout.size[1];
  layout.dimensions = 2;
  layout.size[2] = 1;
  Grid slice(layout);
  grid.read_rows(first_row, first_row + layout.size[1], layout.channels, slice.values.data());
  return slice;
}

/// From the lowest value to the highest; for vectors, even about 0; for their preview, from 0 to the top
/// speed.
Interval default_range(const Grid& picture, bool preview) {
  const int channels = picture.layout.channels;
  const bool of_speeds = preview && channels > 1;
  double low = kInfinity, high = -kInfinity;
  for (size_t i = 0; i < picture.values.size(); i += of_speeds ? channels : 1) {
    const float* v = &picture.values[i];
    const double value = of_speeds ? length({v[0], v[1], channels > 2 ? v[2] : 0}) : *v;
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) low = high = 0;
  if (channels == 1) return {low, high > low ? high : low + std::max(1.0, std::abs(low))};
  const double peak = low == 0 && high == 0 ? 1 : std::max(-low, high);
  return {of_speeds ? 0 : -peak, peak};
}

void encode_data(const Grid& picture, Interval range, bool is_opacity, Sink sink) {
  const GridLayout& layout = picture.layout;
  const int given = layout.channels, stored = is_opacity ? 4 : given == 2 ? 3 : given;
  const auto code = [&](double value) {
    return byte_from_unit((value - range.low) / (range.high - range.low));
  };
  const int first = is_opacity ? 3 : 0;
  Buffer<uint8_t> pixels(layout.cells() * stored, is_opacity ? 0 : code(0));
  parallel_for(layout.cells(), 65536, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      for (int c = 0; c < given; ++c) pixels[i * stored + first + c] = code(picture.values[i * given + c]);
    }
  });
  encode_png(layout.size[0], layout.size[1], stored, pixels, sink);
}

void encode(GridOutput& output, Sink sink) {
  const GridOptions& options = output.options;
  const Grid picture = picture_of(output.grid, options);
  const bool is_opacity = output.hints.is_opacity && picture.layout.channels == 1;
  Interval range = options.range ? *options.range
                   : is_opacity  ? Interval{0, 1}
                                 : default_range(picture, options.preview);
  if (options.preview && picture.layout.channels > 1 && range.high > 0) range.low = std::max(range.low, 0.0);
  output.range = range;
  if (!options.preview && !options.colormap) return encode_data(picture, range, is_opacity, sink);

  std::optional<Grid> walls;
  if (const Grid* given = output.hints.walls;
      given && output.orientation(given->layout).size == output.grid.layout().size) {
    walls = picture_of({*given, output.orientation}, options);
  }
  const PreviewStyle style{range, options.colormap.value_or(ColorMap::kViridis), walls ? &*walls : nullptr};
  const Preview preview = options.preview ? draw_preview(picture, style) : color_cells(picture, style);
  encode_png(preview.width, preview.height, 3, preview.rgb, sink);
}

StoredGrid decode(std::string_view bytes, const GridQuery&) { return {decode_image(bytes).grid}; }

}  // namespace

extern const GridFormat kPng{.extension = ".png",
                             .magic = "\x89PNG",
                             .options = "columns range colormap preview",
                             .check = check,
                             .encode = encode,
                             .decode = decode};
extern const GridFormat kJpg{.extension = ".jpg", .magic = "\xFF\xD8\xFF", .decode = decode};
extern const GridFormat kJpeg{.extension = ".jpeg", .magic = "\xFF\xD8\xFF", .decode = decode};
extern const GridFormat kHdr{.extension = ".hdr", .magic = "#?", .decode = decode};

}  // namespace fieldbake
