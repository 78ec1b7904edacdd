#include "formats/model/pose.h"

#include <map>
#include <numeric>

#include "core/hermite.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

using Numbers = std::span<const double>;

Vec3 vector_of(Numbers numbers) { return {numbers[0], numbers[1], numbers[2]}; }

/// Of a quaternion (x, y, z, w) of any length.
Mat3 rotation_of(Numbers quaternion) {
  const Vec3 axis = vector_of(quaternion);
  const double w = quaternion[3], norm = dot(axis, axis) + w * w;
  if (norm == 0) return {};
  Mat3 images;
  for (Vec3& v : images.rows) v += cross(axis, cross(axis, v) + w * v) * (2 / norm);
  return transpose(images);
}

Affine transform_of(const NodeState& state) {
  const auto& [translation, rotation, scale, weights] = state.values;
  return {rotation_of(rotation) * Mat3::diagonal(vector_of(scale)), vector_of(translation)};
}

/// The shares of two quaternions in one that turns evenly, and the shorter way, from the first to the second.
std::pair<double, double> slerp_weights(Numbers from, Numbers to, double t) {
  const double cos = std::inner_product(from.begin(), from.end(), to.begin(), 0.0), side = cos < 0 ? -1 : 1;
  if (std::abs(cos) > 1 - 1e-6) return {1 - t, side * t};
  const double turns = maths::atan2(std::sqrt(1 - cos * cos), std::abs(cos)) / (2 * kPi);
  return {maths::sin_cos_turns((1 - t) * turns).sin, side * maths::sin_cos_turns(t * turns).sin};
}

/// As in appendix C of the glTF 2.0 specification.
void sample(const AnimationChannel& channel, double time, std::vector<double>& result) {
  const std::vector<double>& times = channel.times;
  const bool is_cubic = channel.interpolation == AnimationChannel::kCubic;
  const auto numbers = [&](size_t key, int slope = 0) {
    return Numbers(channel.values)
        .subspan((is_cubic ? 3 * key + 1 + slope : key) * result.size(), result.size());
  };
  // A key that is meant to lie on a frame has been rounded to a float.
  const size_t next = std::ranges::upper_bound(times, time + 2e-7 * std::abs(time)) - times.begin();
  const size_t key = std::max<size_t>(next, 1) - 1;
  std::ranges::copy(numbers(key), result.begin());
  if (next == 0 || next == times.size() || channel.interpolation == AnimationChannel::kStep) return;

  const double duration = times[next] - times[key], t = std::max((time - times[key]) / duration, 0.0);
  const Numbers from = numbers(key), to = numbers(next);
  if (is_cubic) {
    for (size_t i = 0; i < result.size(); ++i)
      result[i] = hermite(from[i], numbers(key, 1)[i] * duration, to[i], numbers(next, -1)[i] * duration, t);
  } else if (channel.property == NodeState::kRotation) {
    const auto [first, second] = slerp_weights(from, to, t);
    for (size_t i = 0; i < result.size(); ++i) result[i] = from[i] * first + to[i] * second;
  } else {
    for (size_t i = 0; i < result.size(); ++i) result[i] = mix(from[i], to[i], t);
  }
}

}  // namespace

std::vector<const Animation*> compatible_animations(const ModelFile& file) {
  std::vector<const Animation*> chosen;
  std::set<std::pair<int, NodeState::Property>> set_so_far;
  for (const Animation& animation : file.animations) {
    const auto is_set = [&](const AnimationChannel& channel) {
      return set_so_far.contains({channel.node, channel.property});
    };
    if (std::ranges::any_of(animation.channels, is_set)) continue;
    chosen.push_back(&animation);
    for (const AnimationChannel& channel : animation.channels)
      set_so_far.emplace(channel.node, channel.property);
  }
  return chosen;
}

std::vector<NodePose> pose_nodes(const ModelFile& file, std::span<const Animation* const> playing,
                                 double time) {
  std::vector<NodePose> poses(file.nodes.size());
  std::map<size_t, NodeState> animated;
  for (const Animation* animation : playing) {
    for (const AnimationChannel& channel : animation->channels) {
      NodeState& state = animated.try_emplace(channel.node, file.nodes[channel.node].state).first->second;
      sample(channel, channel.varies ? time : channel.times.front(), state.values[channel.property]);
      NodePose& pose = poses[channel.node];
      (channel.property == NodeState::kWeights ? pose.morphs : pose.moves) |= channel.varies;
    }
  }
  for (size_t i = 0; i < poses.size(); ++i) {
    const ModelNode& node = file.nodes[i];
    const NodeState& state = animated.contains(i) ? animated[i] : node.state;
    poses[i].weights = state.values[NodeState::kWeights];
    poses[i].model_from_node = node.matrix ? *node.matrix : transform_of(state);
    if (node.parent < 0) continue;
    poses[i].model_from_node = poses[node.parent].model_from_node * poses[i].model_from_node;
    poses[i].moves |= poses[node.parent].moves;
  }
  return poses;
}

}  // namespace fieldbake
