#include "formats/image/exr_color.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "formats/limits.h"

namespace fieldbake {
namespace {

/// What renderers call the finished picture. All but the first few may name other passes too.
constexpr std::array kBeautyNames{"combined", "beauty", "rgba", "rgb", "image", "finalimage", "color", "c"};
constexpr size_t kSureNames = 3;

/// In place, from RY = R / Y - 1, Y and BY = B / Y - 1, where Y has the weights of Rec. 709.
void rgb_from_chroma(Image& image) {
  for (size_t i = 0; i < image.sample_count(); i += image.channels) {
    float* pixel = &image.samples<float>()[i];
    const float y = pixel[1];
    pixel[0] = (pixel[0] + 1) * y;
    pixel[2] = (pixel[2] + 1) * y;
    pixel[1] = (y - 0.2126F * pixel[0] - 0.0722F * pixel[2]) / 0.7152F;
  }
}

/// Of a part or a layer, by the last word of its name: 0 for the surest sign of the finished picture.
size_t rank_of(std::string_view name) {
  const std::string word = lowercase(name.substr(name.rfind('.') + 1));
  return std::ranges::find(kBeautyNames, word) - kBeautyNames.begin();
}

std::vector<std::string> color_layers(const ExrPart& part) {
  std::vector<std::string> layers;
  for (const Channel& channel : part.channels) {
    if (channel.name.ends_with(".R")) layers.push_back(channel.name.substr(0, channel.name.size() - 2));
  }
  return layers;
}

/// The first, unless another is plainly the finished picture.
size_t beauty_part(const std::vector<ExrPart>& parts) {
  const auto is_beauty = [](std::string_view name) { return rank_of(name) < kSureNames; };
  const auto found = std::ranges::find_if(parts, [&](const ExrPart& part) {
    return is_beauty(part.name) || std::ranges::any_of(color_layers(part), is_beauty);
  });
  return found == parts.end() ? 0 : found - parts.begin();
}

/// The channels that hold the part's colour: plain ones if it has them, or else those of a layer.
std::vector<std::string> color_channels(const ExrPart& part, std::vector<std::string>& warnings) {
  const auto with_alpha = [&](std::vector<std::string> names, const std::string& layer = "") {
    if (part.find(layer + "A")) names.push_back(layer + "A");
    return names;
  };
  if (part.channels.size() == 1) return {part.channels[0].name};
  if (part.find("R") || part.find("G") || part.find("B")) return with_alpha({"R", "G", "B"});
  if (part.find("Y") && part.find("RY") && part.find("BY")) return with_alpha({"RY", "Y", "BY"});
  if (part.find("X") && part.find("Y")) return {"X", "Y", "Z"};
  if (part.find("Y")) return with_alpha({"Y"});
  if (const std::vector<std::string> layers = color_layers(part); !layers.empty()) {
    const std::string layer = *std::ranges::min_element(layers, {}, rank_of);
    if (layers.size() > 1 && rank_of(layer) == kBeautyNames.size()) {
      warnings.push_back(
          fmt::format("none of its layers is named Combined, beauty or rgba, so '{}' is taken", layer));
    }
    return with_alpha({layer + ".R", layer + ".G", layer + ".B"}, layer + ".");
  }
  std::vector<std::string> names;
  names.reserve(part.channels.size());
  for (const Channel& channel : part.channels) names.push_back(channel.name);
  throw bad_input(fmt::format("the EXR file has no R, G, B or Y channel, only {}", join(names)));
}

}  // namespace

ExrColor decode_exr_color(std::string_view bytes, const MemoryLimit& memory) {
  const std::vector<ExrPart> parts = describe_exr(bytes);
  const size_t index = beauty_part(parts);
  ExrColor color{.part = parts[index]};
  const std::vector<std::string> names = color_channels(color.part, color.warnings);
  const Rect& display = color.part.display;
  check_picture_size(display.width, display.height);
  memory.check_picture(display.width, display.height, names.size() * sizeof(float));

  Image& image = color.image = Image(display.width, display.height, int(names.size()), SampleType::kFloat);
  decode_exr_channels(bytes, index, names, image.samples<float>(), memory.beside(double(image.bytes.size())));
  if (names.size() >= 3 && names[0] == "RY") rgb_from_chroma(image);
  return color;
}

}  // namespace fieldbake
