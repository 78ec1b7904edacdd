#include "formats/image/exr_color.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "formats/limits.h"

namespace fieldbake {
namespace {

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

/// The prefix, with its dot, of the layer that is the finished picture: one with a name that renderers give
/// to that, or else the first.
std::optional<std::string> beauty_layer(const ExrPart& part) {
  constexpr std::array kNames{"combined", "beauty", "rgba", "rgb", "image", "finalimage", "color", "c"};
  std::vector<std::string> layers;
  for (const Channel& channel : part.channels) {
    if (channel.name.ends_with(".R")) layers.push_back(channel.name.substr(0, channel.name.size() - 1));
  }
  for (const std::string_view name : kNames) {
    for (const std::string& layer : layers) {
      if (("." + lowercase(layer)).ends_with(fmt::format(".{}.", name))) return layer;
    }
  }
  return layers.empty() ? std::nullopt : std::optional(layers.front());
}

/// The channels that hold the part's colour: plain ones if it has them, or else those of a layer.
std::vector<std::string> color_channels(const ExrPart& part) {
  const auto with_alpha = [&](std::vector<std::string> names, const std::string& layer = "") {
    if (part.find(layer + "A")) names.push_back(layer + "A");
    return names;
  };
  if (part.channels.size() == 1) return {part.channels[0].name};
  if (part.find("R") || part.find("G") || part.find("B")) return with_alpha({"R", "G", "B"});
  if (part.find("Y") && part.find("RY") && part.find("BY")) return with_alpha({"RY", "Y", "BY"});
  if (part.find("X") && part.find("Y")) return {"X", "Y", "Z"};
  if (part.find("Y")) return with_alpha({"Y"});
  if (const auto layer = beauty_layer(part)) {
    return with_alpha({*layer + "R", *layer + "G", *layer + "B"}, *layer);
  }
  std::vector<std::string> names;
  names.reserve(part.channels.size());
  for (const Channel& channel : part.channels) names.push_back(channel.name);
  throw bad_input(fmt::format("the EXR file has no R, G, B or Y channel, only {}", join(names)));
}

}  // namespace

Image color_of_exr(const ExrPart& part) {
  const std::vector<std::string> names = color_channels(part);
  check_picture_size(part.display.width, part.display.height);
  check_picture_memory(part.display.width, part.display.height, names.size() * sizeof(float));
  Image image(part.display.width, part.display.height, int(names.size()), SampleType::kFloat);
  part.interleave(names, part.display, image.samples<float>());
  if (names.size() >= 3 && names[0] == "RY") rgb_from_chroma(image);
  return image;
}

}  // namespace fieldbake
