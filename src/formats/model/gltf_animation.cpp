#include "formats/model/gltf_animation.h"

namespace fieldbake {
namespace {

/// In the order of NodeState's properties.
constexpr std::array<std::string_view, 4> kPaths{"translation", "rotation", "scale", "weights"};

AnimationChannel::Interpolation interpolation_of(const tinygltf::AnimationSampler& sampler) {
  if (sampler.interpolation == "STEP") return AnimationChannel::kStep;
  return sampler.interpolation == "CUBICSPLINE" ? AnimationChannel::kCubic : AnimationChannel::kLinear;
}

/// Exporters key every property of whatever they sample, even if it stands still.
bool varies(const AnimationChannel& channel, size_t width) {
  const bool is_cubic = channel.interpolation == AnimationChannel::kCubic;
  for (size_t i = 0; i < channel.values.size(); ++i) {
    const bool is_slope = is_cubic && i / width % 3 != 1;
    if (channel.values[i] != (is_slope ? 0 : channel.values[(is_cubic ? width : 0) + i % width])) return true;
  }
  return false;
}

/// `width` is how many numbers the property has.
void read_keys(const GltfDocument& document, const tinygltf::AnimationSampler& sampler, size_t width,
               AnimationChannel& channel) {
  channel.interpolation = interpolation_of(sampler);
  channel.times = read_finite(document, sampler.input, 1);
  channel.values =
      read_finite(document, sampler.output, channel.property == NodeState::kWeights ? 1 : int(width));
  if (channel.times.empty() || !std::ranges::is_sorted(channel.times))
    throw bad_input(fmt::format("the times of an animation, in accessor {}, must rise", sampler.input));
  const size_t needed =
      channel.times.size() * width * (channel.interpolation == AnimationChannel::kCubic ? 3 : 1);
  if (channel.values.size() != needed) {
    throw bad_input(fmt::format("an animation needs {} numbers in accessor {}, which has {}", needed,
                                sampler.output, channel.values.size()));
  }
  channel.varies = varies(channel, width);
}

}  // namespace

Skin read_gltf_skin(const GltfDocument& document, const tinygltf::Skin& source,
                    const std::vector<int>& places) {
  constexpr size_t kMatrixSize = 16;
  Skin skin{.joint_from_mesh = std::vector<Affine>(source.joints.size())};
  for (const int joint : source.joints) skin.joints.push_back(item(places, joint, "node"));
  if (source.inverseBindMatrices < 0) return skin;
  const std::vector<double> numbers = read_finite(document, source.inverseBindMatrices, kMatrixSize);
  if (numbers.size() < kMatrixSize * skin.joints.size())
    throw bad_input("a skin has fewer matrices than joints");
  for (size_t i = 0; i < skin.joints.size(); ++i)
    skin.joint_from_mesh[i] = affine_of(std::span(numbers).subspan(i * kMatrixSize));
  return skin;
}

void read_gltf_animations(const GltfDocument& document, const std::vector<int>& places, ModelFile& file) {
  for (size_t index = 0; index < document.animations.size(); ++index) {
    const tinygltf::Animation& source = document.animations[index];
    Animation animation{name_or(source.name, "animation", index)};
    for (const tinygltf::AnimationChannel& target : source.channels) {
      const size_t property = std::ranges::find(kPaths, target.target_path) - kPaths.begin();
      if (property == kPaths.size() || target.target_node < 0) continue;  // it belongs to an extension
      AnimationChannel channel{item(places, target.target_node, "node"), NodeState::Property(property)};
      const size_t width = file.nodes[channel.node].state.values[property].size();
      if (width == 0) continue;
      read_keys(document, item(source.samplers, target.sampler, "animation sampler"), width, channel);
      animation.start = std::min(animation.start, channel.times.front());
      animation.end = std::max(animation.end, channel.times.back());
      animation.channels.push_back(std::move(channel));
    }
    if (!animation.channels.empty()) file.animations.push_back(std::move(animation));
  }
}

}  // namespace fieldbake
