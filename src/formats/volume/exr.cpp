// Grids as OpenEXR pictures, whose attributes say what grid they hold.
#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "formats/image/exr_color.h"
#include "formats/image/exr_writer.h"
#include "formats/volume/atlas.h"
#include "formats/volume/grid_format.h"

namespace fieldbake {
namespace {

constexpr const char *kSize = "fieldbake:size", *kChannels = "fieldbake:channels";
constexpr const char *kMin = "fieldbake:min", *kMax = "fieldbake:max";

std::vector<std::string> channel_names(int count) {
  std::vector<std::string> names{"R", "G", "B", "A"};
  names.resize(count);
  return names;
}

void check_exr_grid(const GridLayout& layout, const GridOptions& options, Warnings&) {
  atlas_layout(layout, options.columns);
}

void encode_exr_grid(GridOutput& output, Sink sink) {
  const GridLayout& layout = output.grid.layout();
  const Grid atlas = pack_atlas(output.grid, output.options.columns);
  static constexpr float kZero = 0;
  std::vector<ExrChannel> channels;
  for (const std::string& name : channel_names(std::max(layout.channels, 3))) {
    // One channel fills all three, because Godot cannot load a lone Y.
    const int c = layout.channels == 1 ? 0 : int(channels.size());
    const bool exists = c < layout.channels;
    channels.push_back({name, exists ? &atlas.values[c] : &kZero, size_t(exists ? layout.channels : 0),
                        output.options.precision});
  }
  const auto words = [&](Vec3 v) {
    return layout.dimensions == 2 ? fmt::format("{} {}", v.x, v.y) : fmt::format("{} {} {}", v.x, v.y, v.z);
  };
  encode_exr(atlas.layout.size[0], atlas.layout.size[1], channels, output.options.compression, sink,
             {{kSize, words(layout.counts())},
              {kChannels, std::to_string(layout.channels)},
              {kMin, words(layout.bounds.min)},
              {kMax, words(layout.bounds.max)}});
}

/// The attribute's `count` numbers, followed by `rest`.
Vec3 numbers_in(const ExrPart& part, const char* attribute, size_t count, Vec3 rest) {
  const auto damaged = [&] {
    return bad_input(fmt::format("the attribute {} is missing or damaged", attribute));
  };
  if (!part.texts.contains(attribute)) throw damaged();
  const std::vector<std::string_view> words = split(part.texts.at(attribute), ' ');
  if (words.size() != count || count > 3) throw damaged();
  for (size_t i = 0; i < count; ++i) {
    const std::optional<double> number = parse_number(words[i]);
    if (!number) throw damaged();
    rest[int(i)] = *number;
  }
  return rest;
}

/// Nothing if no grid is recorded, or if a program has kept the record while it resized or stripped the
/// picture.
std::optional<GridLayout> recorded_layout(const ExrPart& part) {
  if (!part.texts.contains(kSize)) return {};
  const int dimensions = split(part.texts.at(kSize), ' ').size() == 2 ? 2 : 3;
  const int channels = int(std::clamp(numbers_in(part, kChannels, 1, {}).x, 1.0, 4.0));
  GridLayout layout =
      layout_from_header(dimensions, numbers_in(part, kSize, dimensions, Vec3::all(1)), channels);
  layout.bounds = {numbers_in(part, kMin, dimensions, {}), numbers_in(part, kMax, dimensions, Vec3::all(1))};
  const bool fits = layout.cells() == part.data.pixels() && part.data.width % layout.size[0] == 0 &&
                    part.data.height % layout.size[1] == 0;
  const auto exists = [&](const std::string& name) { return part.find(name) != nullptr; };
  if (!fits || !std::ranges::all_of(channel_names(channels), exists)) return {};
  return layout;
}

StoredGrid decode_color(std::string_view bytes, const MemoryLimit& memory) {
  const auto [image, part, warnings] = decode_exr_color(bytes, memory);
  memory.check_picture(image.width, image.height, 2 * sizeof(float) * image.channels);
  return {.grid = image.to_grid(), .warnings = warnings};
}

StoredGrid decode_exr_grid(std::string_view bytes, const GridQuery& query) {
  const std::optional<GridLayout> layout = recorded_layout(describe_exr(bytes).front());
  if (!layout && query.color_only) return decode_color(bytes, query.memory);
  const ExrPart part = decode_first_exr_part(bytes, query.memory);
  if (layout) {
    Grid grid = unpack_atlas(part.interleave(channel_names(layout->channels), part.data, query.memory),
                             layout->size, {});
    grid.layout = *layout;
    return {.grid = std::move(grid), .has_bounds = true};
  }
  // The file sorts its channels by name, which puts the colours backwards.
  std::vector<std::string> names = channel_names(4);
  std::erase_if(names, [&](const std::string& name) { return !part.find(name); });
  for (const Channel& channel : part.channels) {
    if (std::ranges::find(names, channel.name) == names.end()) names.push_back(channel.name);
  }
  return {part.interleave(names, query.whole_frame ? part.display : part.data, query.memory)};
}

}  // namespace

extern const GridFormat kExr{.extension = ".exr",
                             .magic = "v/1\x01",
                             .options = "precision compression columns",
                             .check = check_exr_grid,
                             .encode = encode_exr_grid,
                             .decode = decode_exr_grid};

}  // namespace fieldbake
