#include "diff/contents.h"

#include "formats/image/image_reader.h"
#include "formats/image/png_range.h"
#include "formats/image/png_reader.h"

namespace fieldbake {
namespace {

bool is_picture(std::string_view extension) {
  constexpr std::array kExtensions{".exr", ".hdr", ".jpeg", ".jpg", ".png"};
  return std::ranges::count(kExtensions, extension) > 0;
}

ExrPart split_channels(const Grid& grid) {
  const GridLayout& layout = grid.layout;
  const Rect window{0, 0, layout.size[0], layout.size[1] * layout.size[2]};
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

Part part_of(const StoredGrid& stored) {
  const GridLayout& layout = stored.grid.layout;
  Part part{split_channels(stored.grid)};
  if (layout.dimensions == 3) part.slices = layout.size[2];
  if (stored.has_bounds) part.grid = layout;
  part.label = stored.label;
  if (part.label) part.name = part.label->name;
  return part;
}

}  // namespace

std::vector<int> Part::coordinates(size_t pixel) const {
  const int x = int(pixel % data.width), row = int(pixel / data.width);
  if (slices) return {x, row % height(), row / height()};
  return {data.x + x, data.y + row};
}

bool holds_samples(std::string_view extension) {
  return is_picture(extension) || std::ranges::count(grid_extensions(), extension) > 0;
}

Contents decode_contents(std::string_view extension, std::string_view bytes, const MemoryLimit& memory) {
  Contents contents;
  if (is_exr(bytes)) {
    contents.kind = Contents::kRadiance;
    for (ExrPart& part : decode_exr(bytes, memory)) {
      if (auto stamp = RenderStamp::take_from(part.texts)) contents.stamp = std::move(stamp);
      contents.parts.push_back({std::move(part)});
    }
    return contents;
  }
  if (is_picture(extension) || !holds_samples(extension)) {
    auto [image, texts] = is_png(bytes) ? decode_png(bytes, memory) : Png{decode_image(bytes, memory)};
    memory.check_picture(image.width, image.height, image.channels * 2 * sizeof(float));
    contents.kind = image.is_linear() ? Contents::kRadiance : Contents::kDisplay;
    contents.parts.push_back({split_channels(image.to_grid())});
    contents.range = recorded_range(texts);
    contents.stamp = RenderStamp::take_from(texts);
    return contents;
  }
  for (StoredGrid& stored : decode_stored_grids(extension, bytes, {.memory = memory})) {
    contents.parts.push_back(part_of(std::exchange(stored, {})));
  }
  std::ranges::sort(contents.parts, {}, &Part::name);
  return contents;
}

std::optional<ColorChannels> ColorChannels::of(const Contents& contents, const ExrPart& part,
                                               std::optional<Interval> shown) {
  ColorChannels color;
  color.is_radiance_ = contents.kind == Contents::kRadiance;
  color.channels_ = {part.find("R"), part.find("G"), part.find("B")};
  if (part.channels.size() == (part.find("A") ? 2 : 1)) color.channels_.fill(part.find("Y"));
  if (contents.kind == Contents::kGrid || std::ranges::count(color.channels_, nullptr) > 0) return {};
  // In a PNG of data, a fourth channel is data too.
  if (!color.is_radiance_ && !contents.range) color.coverage_ = part.find("A");
  if (contents.range && shown) {
    const auto place = [&](double value) { return (value - shown->low) / (shown->high - shown->low); };
    color.rescaled_ = {place(contents.range->low), place(contents.range->high)};
  }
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
  const Vec3 codes = (Vec3::all(rescaled_.low) + stored * (rescaled_.high - rescaled_.low)) * kDisplayLevels +
                     Vec3::all(0.5);
  const Vec3 linear{kLinear[size_t(codes.x)], kLinear[size_t(codes.y)], kLinear[size_t(codes.z)]};
  return coverage_ ? linear * coverage_->values[pixel] : linear;
}

}  // namespace fieldbake
