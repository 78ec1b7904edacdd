#include "diff/contents.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/image/image_reader.h"
#include "formats/image/png_chunks.h"
#include "formats/image/png_range.h"
#include "formats/volume/grid_file.h"

namespace fieldbake {
namespace {

bool is_picture(std::string_view extension) {
  constexpr std::array kExtensions{".exr", ".hdr", ".jpeg", ".jpg", ".png"};
  return std::ranges::count(kExtensions, extension) > 0;
}

ExrPart split_channels(const Grid& grid) {
  const GridLayout& layout = grid.layout;
  const Window window{0, 0, layout.size[0], layout.size[1] * layout.size[2]};
  ExrPart part{.data = window, .display = window};
  for (int c = 0; c < layout.channels; ++c) {
    Channel& channel = part.channels.emplace_back();
    channel.name = !grid.names.empty()    ? grid.names[c]
                   : layout.channels == 1 ? "value"
                   : c < 4                ? std::string(1, "xyzw"[c])
                                          : std::to_string(c);
    channel.values.resize(layout.cells());
    for (size_t i = 0; i < layout.cells(); ++i) channel.values[i] = grid.values[i * layout.channels + c];
  }
  std::ranges::sort(part.channels, {}, &Channel::name);
  return part;
}

std::string describe(const Window& window) {
  return fmt::format("{} x {} at ({}, {})", window.width, window.height, window.x, window.y);
}

std::string describe(const Box& box) {
  return fmt::format("({}, {}, {}) to ({}, {}, {})", box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
                     box.max.z);
}

std::string describe_size(const Contents& contents, const ExrPart& part) {
  const std::string size = fmt::format("{} x {}", part.data.width, contents.height(part));
  return contents.slices ? fmt::format("{} x {}", size, *contents.slices) : size;
}

template <class Named>
std::string describe_names(const std::vector<Named>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Named& one : all) names.push_back(fmt::format("'{}'", one.name));
  return join(names);
}

}  // namespace

std::vector<int> Contents::coordinates(const ExrPart& part, size_t pixel) const {
  const int x = int(pixel % part.data.width), row = int(pixel / part.data.width);
  if (slices) return {x, row % height(part), row / height(part)};
  return {part.data.x + x, part.data.y + row};
}

bool holds_samples(std::string_view extension) {
  return is_picture(extension) || std::ranges::count(grid_extensions(), extension) > 0;
}

Contents decode_contents(std::string_view extension, std::string_view bytes) {
  Contents contents;
  if (is_exr(bytes)) {
    contents = {Contents::kRadiance, decode_exr(bytes)};
    for (ExrPart& part : contents.parts) contents.stamp = RenderStamp::take_from(part.texts);
    return contents;
  }
  if (is_picture(extension) || !holds_samples(extension)) {
    const Image image = decode_image(bytes);
    contents.kind = image.is_linear ? Contents::kRadiance : Contents::kDisplay;
    contents.parts.push_back(split_channels(image.grid));
    contents.range = recorded_range(bytes);
    RenderStamp::Texts texts = png_texts(bytes);
    contents.stamp = RenderStamp::take_from(texts);
    return contents;
  }
  const StoredGrid stored = decode_stored_grid(extension, bytes);
  contents.parts.push_back(split_channels(stored.grid));
  if (stored.grid.layout.dimensions == 3) contents.slices = stored.grid.layout.size[2];
  if (stored.has_bounds) contents.bounds = stored.grid.layout.bounds;
  return contents;
}

std::string describe_mismatch(const Contents& golden, const Contents& actual) {
  std::string found, where;
  const auto check = [&](std::string_view what, const std::string& expected, const std::string& got) {
    if (found.empty() && expected != got)
      found = fmt::format("{}{}: {}, but the golden has {}", where, what, got, expected);
  };
  check("another number of parts", std::to_string(golden.parts.size()), std::to_string(actual.parts.size()));
  // Whether a lone part has a name at all is up to the program that wrote it.
  if (golden.parts.size() > 1 || (!golden.parts[0].name.empty() && !actual.parts[0].name.empty())) {
    check("other parts", describe_names(golden.parts), describe_names(actual.parts));
  }
  for (size_t i = 0; i < golden.parts.size() && found.empty(); ++i) {
    const ExrPart &expected = golden.parts[i], &got = actual.parts[i];
    if (golden.parts.size() > 1) where = fmt::format("part '{}' has ", expected.name);
    check("another size", describe_size(golden, expected), describe_size(actual, got));
    check("another data window", describe(expected.data), describe(got.data));
    check("another display window", describe(expected.display), describe(got.display));
    check("other channels", describe_names(expected.channels), describe_names(got.channels));
    if (found.empty() && expected.channels.size() != got.channels.size())
      found = "another number of channels";
    for (const auto& [name, text] : expected.texts) {
      if (name.starts_with("fieldbake") && got.texts.contains(name))
        check("another " + name, text, got.texts.at(name));
    }
  }
  if (golden.bounds && actual.bounds && *golden.bounds != *actual.bounds) {
    check("other bounds", describe(*golden.bounds), describe(*actual.bounds));
  }
  return found;
}

std::string describe_other_range(const Contents& golden, const Contents& actual) {
  if (!golden.range || !actual.range) return {};
  const std::string expected = format_range(*golden.range), got = format_range(*actual.range);
  if (expected == got) return {};
  return fmt::format("its range is {}, but the golden's is {}, so the same pixels stand for other values",
                     got, expected);
}

std::optional<ColorChannels> ColorChannels::of(const Contents& contents, const ExrPart& part) {
  ColorChannels color;
  color.is_radiance_ = contents.kind == Contents::kRadiance;
  color.channels_ = {part.find("R"), part.find("G"), part.find("B")};
  if (part.channels.size() == (part.find("A") ? 2 : 1)) color.channels_.fill(part.find("Y"));
  if (contents.kind == Contents::kGrid || std::ranges::count(color.channels_, nullptr) > 0) return {};
  return color;
}

Color ColorChannels::operator()(size_t pixel) const {
  const Vec3 stored{channels_[0]->values[pixel], channels_[1]->values[pixel], channels_[2]->values[pixel]};
  if (is_radiance_) return tone_map(stored);
  static const std::vector<float> kLinear = [] {
    std::vector<float> table(size_t(kDisplayLevels) + 1);
    for (size_t code = 0; code < table.size(); ++code)
      table[code] = float(linear_from_srgb(code / kDisplayLevels));
    return table;
  }();
  const Vec3 codes = stored * kDisplayLevels + Vec3::all(0.5);
  return {kLinear[size_t(codes.x)], kLinear[size_t(codes.y)], kLinear[size_t(codes.z)]};
}

}  // namespace fieldbake
