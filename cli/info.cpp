// `info`: what grid files and pictures hold, as they are stored; and what models do.
#include <fmt/core.h>

#include "command.h"
#include "console.h"
#include "core/text.h"
#include "formats/image/png_range.h"
#include "formats/volume/grid_format.h"
#include "formats/volume/statistics.h"
#include "json.h"
#include "model_info.h"
#include "pipeline/machine.h"

namespace fieldbake {
namespace {

struct FileInfo {
  std::string path;
  GridLayout layout;
  bool has_bounds;
  std::vector<std::string> names;
  GridStatistics statistics;
  std::optional<Interval> scale;  ///< the `range` that a PNG was written with
  std::optional<GridLabel> label;
};

/// One for each grid in the file.
std::vector<FileInfo> inspect(const std::string& path, const GridQuery& query) {
  try {
    std::vector<FileInfo> all;
    for (const StoredGrid& stored : decode_stored_grids(extension_of(path), read_file(path), query)) {
      for (const std::string& text : stored.warnings)
        print_message({SourceLocation::of_file(path), text}, "warning");
      const Grid& grid = stored.grid;
      const bool is_vectors = grid.names.empty() && grid.layout.channels > 1 && !grid.layout.is_packed;
      all.push_back({path, grid.layout, stored.has_bounds, grid.names, statistics_of(grid, is_vectors),
                     stored.range, stored.label});
    }
    return all;
  } catch (...) {
    throw current_error().at(SourceLocation::of_file(path));
  }
}

std::optional<Interval> whole_range(const GridStatistics& statistics) {
  std::optional<Interval> whole;
  for (const std::optional<Interval>& range : statistics.ranges) {
    if (range) whole = merge(whole.value_or(kNoExtent), *range);
  }
  return whole;
}

Json json_of(const FileInfo& file) {
  const GridLayout& layout = file.layout;
  const auto along_axes = [&](const auto& values) {
    Json list = Json::array();
    for (int axis = 0; axis < layout.dimensions; ++axis) list.push_back(values[axis]);
    return list;
  };
  const auto or_null = [](const std::optional<double>& number) { return number ? Json(*number) : Json(); };
  const std::optional<Interval> whole = whole_range(file.statistics);
  Json bounds, ranges = Json::array();
  if (file.has_bounds)
    bounds = {{"min", along_axes(layout.bounds.min)}, {"max", along_axes(layout.bounds.max)}};
  for (const std::optional<Interval>& range : file.statistics.ranges) {
    ranges.push_back(range ? Json{range->low, range->high} : Json());
  }
  const std::optional<GridLabel>& label = file.label;
  return {{"path", file.path},
          {"grid", label ? Json(label->name) : Json()},
          {"class", label && !label->grid_class.empty() ? Json(label->grid_class) : Json()},
          {"background",
           label ? Json(std::vector(layout.background.begin(), layout.background.begin() + layout.channels))
                 : Json()},
          {"size", along_axes(layout.size)},
          {"channels", layout.channels},
          {"names", file.names.empty() ? Json() : Json(file.names)},
          {"bounds", bounds},
          {"min", whole ? Json(whole->low) : Json()},
          {"max", whole ? Json(whole->high) : Json()},
          {"ranges", ranges},
          {"scale", file.scale ? Json{file.scale->low, file.scale->high} : Json()},
          {"non_finite", file.statistics.non_finite},
          {"rms_speed", or_null(file.statistics.rms_speed)},
          {"divergence", or_null(file.statistics.divergence)}};
}

void print_info(const FileInfo& file) {
  const GridLayout& layout = file.layout;
  const GridStatistics& statistics = file.statistics;
  const auto point = [&](Vec3 p) {
    return fmt::format("[{:.9g}, {:.9g}{}]", p.x, p.y,
                       layout.dimensions == 3 ? fmt::format(", {:.9g}", p.z) : "");
  };
  const auto span = [](const std::optional<Interval>& range) {
    return range ? fmt::format("{:.6g} to {:.6g}", range->low, range->high) : "no finite value";
  };
  print_line(file.path);
  if (file.label) {
    print_row("grid", file.label->name);
    print_row("class", file.label->grid_class.empty() ? "none" : file.label->grid_class);
    print_row("background", format_background(layout));
  }
  print_row("size", format_size(layout));
  print_row("channels", std::to_string(layout.channels));
  print_row("bounds", file.has_bounds ? point(layout.bounds.min) + " to " + point(layout.bounds.max)
                                      : "none in the file");
  print_row("range", span(whole_range(statistics)));
  for (int c = 0; c < layout.channels && (layout.channels > 1 || !file.names.empty()); ++c) {
    print_row("  " + (file.names.empty() ? std::string(1, "xyzw"[c]) : file.names[c]),
              span(statistics.ranges[c]));
  }
  if (file.scale) print_row("scale", "written with range: " + format_range(*file.scale));
  print_row("non-finite", std::to_string(statistics.non_finite));
  if (statistics.rms_speed) print_row("RMS speed", fmt::format("{:.6g}", *statistics.rms_speed));
  if (statistics.divergence) {
    print_row("divergence",
              fmt::format("{:.3g}{} (0 is none, random vectors give about 1.5, coarse cells a few tenths)",
                          *statistics.divergence, file.has_bounds ? "" : " if cells are square"));
  }
}

class InfoCommand final : public Command {
 public:
  Usage usage() override {
    return {.name = "info",
            .summary = "Print the size, bounds and range of grid files and pictures, or what a model holds",
            .operands = "FILE...",
            .options = {{"--name", &query_.name, "NAME", "Only this grid of a .vdb with several"}},
            .examples = {"info wind.fga", "info shot.glb", "info --json out/*.exr"}};
  }

  int run(const std::vector<std::string>& operands) override {
    query_.memory = {usable_memory()};
    Json files = Json::array();
    int code = 0;
    for (const std::string& path : operands) {
      try {
        if (is_model_file(path)) {
          files.push_back(describe_model(path));
          continue;
        }
        for (const FileInfo& file : inspect(path, query_)) {
          files.push_back(json_of(file));
          print_info(file);
        }
      } catch (const Error& error) {
        print_error(error);
        files.push_back({{"path", path}, {"errors", fieldbake::json_of(error)}});
        code = std::max(code, int(error.fault()));
      }
    }
    if (console_mode().json) print_json({{"files", std::move(files)}});
    return code;
  }

 private:
  GridQuery query_;
};

}  // namespace

CommandPtr info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace fieldbake
