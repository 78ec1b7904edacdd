#include "formats/volume/grid_file.h"

#include <fmt/core.h>

#include <deque>

#include "core/error.h"
#include "core/text.h"
#include "formats/half.h"
#include "formats/limits.h"
#include "formats/volume/grid_format.h"

namespace fieldbake {

extern const GridFormat kNpy, kFga, kVf, kDds, kVdb, kExr, kPng, kJpg, kJpeg, kHdr;

namespace {

constexpr std::array kFormats{&kNpy, &kFga, &kVf, &kDds, &kVdb, &kExr, &kPng, &kJpg, &kJpeg, &kHdr};

enum class Use { kRead, kWrite };

std::vector<std::string> extensions_for(Use use) {
  std::vector<std::string> extensions;
  for (const GridFormat* format : kFormats) {
    if (use == Use::kRead || format->encode) extensions.emplace_back(format->extension);
  }
  return extensions;
}

const GridFormat& format_for(std::string_view extension, Use use) {
  for (const GridFormat* format : kFormats) {
    if (format->extension == extension && (use == Use::kRead || format->encode)) return *format;
  }
  const std::vector<std::string> known = extensions_for(use);
  throw bad_input(fmt::format("{}; grids are {} {}{}",
                              extension.empty() ? "the file's name has no extension"
                                                : fmt::format("'{}' is not a grid format", extension),
                              use == Use::kRead ? "read from" : "written to", join(known),
                              did_you_mean(extension, known)));
}

bool heeds(const GridFormat& format, std::string_view option) {
  return format.options.find(option) != std::string_view::npos;
}

Orientation orientation_for(const GridFormat& format, const GridLayout& layout, const GridOptions& options) {
  // Rows run down a picture, so a volume's preview is turned over to have y up. Unreal's left-handed axes
  // give the view from above as they are.
  if (options.slice) return Orientation::facing(options.slice->axis, !options.flip_y);
  const Axes axes = options.axes.value_or(format.axes);
  const bool turns_over = options.preview && layout.dimensions == 3 && axes != Axes::kUnreal;
  return Orientation::of(axes, options.flip_y != turns_over, layout.dimensions);
}

void check_halves(const GridFormat& format, const Grid& grid, GridOutput& output) {
  const bool writes_halves = output.options.precision == Precision::kHalf && heeds(format, "precision");
  if (!writes_halves && !format.read_as_halves) return;
  float peak = 0;
  for (const float value : grid.values) peak = std::max(peak, std::abs(value));
  if (holds_vectors(grid.layout)) peak *= output.orientation.times;
  if (peak <= kLargestHalf) return;
  output.warnings.push_back(
      fmt::format("values reach {}, past the largest half, {}; {}", peak, kLargestHalf,
                  writes_halves ? "they are cut to that" : "the engine stores them as halves"));
}

void require_magic(const GridFormat& format, std::string_view bytes) {
  require_content(bytes);
  if (!format.magic.empty() && bytes.starts_with(format.magic)) return;
  for (const GridFormat* other : kFormats) {
    if (!other->magic.empty() && bytes.starts_with(other->magic)) {
      throw bad_input(fmt::format("the file is named {}, but its content is {}; rename it", format.extension,
                                  other->extension));
    }
  }
  if (format.magic.starts_with(bytes)) require_header(bytes, format.magic.size());
  if (!format.magic.empty()) {
    throw bad_input(fmt::format("this is not a {} file: it does not start as they do", format.extension));
  }
}

}  // namespace

std::vector<std::string> grid_extensions() { return extensions_for(Use::kWrite); }

Axes default_axes(std::string_view extension) { return format_for(extension, Use::kRead).axes; }

std::vector<std::string> check_grid_output(std::string_view extension, const GridLayout& layout,
                                           const GridOptions& options) {
  const GridFormat& format = format_for(extension, Use::kWrite);
  if (options.preview && !heeds(format, "preview")) throw bad_input("'preview' needs a .png file");
  Warnings warnings;
  const GridOptions defaults;
  for (const auto& [option, is_set] : {std::pair{"precision", options.precision != defaults.precision},
                                       {"compression", options.compression != defaults.compression},
                                       {"bits", options.bits != defaults.bits},
                                       {"columns", options.columns.has_value()},
                                       {"range", options.range.has_value()},
                                       {"colormap", options.colormap.has_value()},
                                       {"name", options.name.has_value()}}) {
    if (is_set && !heeds(format, option)) {
      warnings.push_back(fmt::format("'{}' has no effect on a {} file", option, extension));
    }
  }
  if (format.check) format.check(orientation_for(format, layout, options)(layout), options, warnings);
  return warnings;
}

std::optional<Interval> encode_grid(std::string_view extension, const Grid& grid, const GridOptions& options,
                                    const GridHints& hints, Sink sink,
                                    FunctionRef<void(const std::string&)> warn, Progress progress) {
  check_grid_output(extension, grid.layout, options);
  const GridFormat& format = format_for(extension, Use::kWrite);
  const Orientation orientation = orientation_for(format, grid.layout, options);
  GridOutput output{{grid, orientation, progress}, options, hints, orientation};
  check_halves(format, grid, output);
  format.encode(output, sink);
  for (const std::string& warning : output.warnings) warn(warning);
  return output.range;
}

void encode_grids(std::string_view extension, std::span<const NamedGrid> grids, const GridOptions& options,
                  Sink sink, FunctionRef<void(const std::string&)> warn, Progress progress) {
  const GridFormat& format = format_for(extension, Use::kWrite);
  if (!format.encode_several) throw bad_input(fmt::format("a {} file holds only one grid", extension));
  const GridHints hints;
  std::deque<GridOptions> named;
  std::deque<Orientation> orientations;
  std::vector<GridOutput> outputs;
  for (const auto& [name, grid] : grids) {
    named.emplace_back(options).name = name;
    check_grid_output(extension, grid->layout, named.back());
    const Orientation& orientation =
        orientations.emplace_back(orientation_for(format, grid->layout, options));
    outputs.push_back(
        {{*grid, orientation, progress.part(1 / double(grids.size()))}, named.back(), hints, orientation});
    check_halves(format, *grid, outputs.back());
    for (const std::string& warning : outputs.back().warnings)
      warn(fmt::format("in '{}', {}", name, warning));
  }
  format.encode_several(outputs, sink);
}

std::vector<StoredGrid> decode_stored_grids(std::string_view extension, std::string_view bytes,
                                            const GridQuery& query) {
  const GridFormat& format = format_for(extension, Use::kRead);
  require_magic(format, bytes);
  if (format.decode_all && !query.name) return format.decode_all(bytes, query);
  std::vector<StoredGrid> one;
  one.push_back(format.decode(bytes, query));
  return one;
}

StoredGrid decode_stored_grid(std::string_view extension, std::string_view bytes, const GridQuery& query) {
  const GridFormat& format = format_for(extension, Use::kRead);
  require_magic(format, bytes);
  return format.decode(bytes, query);
}

}  // namespace fieldbake
