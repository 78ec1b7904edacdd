#include "scene/load/frame_number.h"

#include <fmt/core.h>

#include "core/callables.h"

namespace fieldbake {
namespace {

/// The tree with `change` of each scalar that uses the number.
NodePtr changed(const NodePtr& node, FunctionRef<Node(const Node&)> change) {
  if (!node->uses_frame) return node;
  if (node->kind == Node::kScalar) return seal(change(*node));
  Node copy = *node;
  for (NodePtr& item : copy.items) item = changed(item, change);
  for (Member& member : copy.members) member.value = changed(member.value, change);
  return seal(std::move(copy));
}

/// With `spell` of its width in each gap.
Node filled(Node scalar, FunctionRef<std::string(int)> spell) {
  std::string text;
  size_t done = 0;
  for (const auto& [offset, width] : std::exchange(scalar.frame_gaps, {})) {
    text.append(scalar.text, done, offset - done).append(spell(width));
    done = offset;
  }
  scalar.text = text.append(scalar.text, done);
  return scalar;
}

NodePtr with_numbered_path(const NodePtr& output) {
  const NodePtr path = output->find("path");
  if (!path || path->frame_gaps.empty()) return output;
  Node numbered = filled(*path, [](int width) { return fmt::format("%{:02}d", width); });
  numbered.uses_frame = false;
  return with_member(output, "path", seal(std::move(numbered)));
}

}  // namespace

NodePtr in_frame(const NodePtr& node, int frame) {
  const auto spell = [frame](int width) { return fmt::format("{:0{}}", frame, width); };
  return changed(node, [&](const Node& scalar) { return filled(scalar, spell); });
}

NodePtr with_numbered_outputs(const NodePtr& root) {
  const NodePtr outputs = root->find("outputs");
  if (!outputs || !outputs->uses_frame) return root;
  Node copy = *with_numbered_path(outputs);  // a list of one may leave out its brackets
  for (NodePtr& output : copy.items) output = with_numbered_path(output);
  return with_member(root, "outputs", seal(std::move(copy)));
}

NodePtr without_frame(const NodePtr& node, std::string_view key, std::vector<Diagnostic>& errors) {
  return changed(node, [&](const Node& scalar) {
    errors.push_back(
        {scalar.location, fmt::format("'{}' is the same for all frames, so it cannot use $frame", key)});
    return Node{.kind = Node::kBroken, .location = scalar.location};
  });
}

}  // namespace fieldbake
