#include "scene/load/tree.h"

#include <fmt/core.h>

#include <unordered_map>

#include "core/text.h"

namespace fieldbake {

NodePtr Node::find(std::string_view key) const {
  for (const Member& member : members) {
    if (member.key.text == key) return member.value;
  }
  return nullptr;
}

void check_nesting(int depth, const SourceLocation& location) {
  if (depth <= kDeepestNesting) return;
  throw bad_input(location, fmt::format("the nesting is over the limit of {} levels", kDeepestNesting));
}

void check_value_count(size_t values, const SourceLocation& location) {
  if (values <= kMostValues) return;
  throw bad_input(location, "the scene is over the limit of 5 million values, counting aliases and includes");
}

NodePtr seal(Node node) {
  node.values = 1;
  node.depth = node.kind == Node::kList || node.kind == Node::kMapping ? 1 : 0;
  node.has_dollar = node.text.find('$') != std::string::npos;
  if (node.kind != Node::kScalar) node.uses_frame = false;
  node.uses_frame |= !node.frame_gaps.empty();
  const auto count = [&](const Node& child) {
    node.values += child.values;
    node.depth = std::max(node.depth, child.depth + 1);
    node.has_dollar |= child.has_dollar;
    node.uses_frame |= child.uses_frame;
  };
  for (const NodePtr& item : node.items) count(*item);
  for (const Member& member : node.members) count(*member.value);
  check_nesting(node.depth, node.location);
  check_value_count(node.values, node.location);
  return std::make_shared<const Node>(std::move(node));
}

NodePtr merge(const NodePtr& under, const NodePtr& over) {
  if (under->kind != Node::kMapping) return over;
  if (over->kind == Node::kEmpty) return under;
  if (over->kind != Node::kMapping) return over;

  Node merged = *under;
  merged.location = over->location;
  std::unordered_map<std::string_view, size_t> index;
  for (const Member& member : under->members) index.emplace(member.key.text, index.size());
  for (const Member& member : over->members) {
    const auto found = index.find(member.key.text);
    if (found == index.end()) {
      merged.members.push_back(member);
    } else {
      merged.members[found->second] = {member.key, merge(under->members[found->second].value, member.value)};
    }
  }
  return seal(std::move(merged));
}

NodePtr with_value(const NodePtr& root, std::span<const Name> path, const NodePtr& value) {
  if (path.empty()) return value;
  const Name& key = path.front();
  Node copy = *root;
  if (copy.kind == Node::kList) {
    const double index = parse_number(key.text).value_or(-1);
    if (index < 0 || index >= double(copy.items.size()) || index != std::floor(index)) {
      throw bad_input(key.location, fmt::format("'{}' is no index in a list of {}, which counts from 0",
                                                key.text, copy.items.size()));
    }
    NodePtr& item = copy.items[size_t(index)];
    item = with_value(item, path.subspan(1), value);
    return seal(std::move(copy));
  }
  if (copy.kind != Node::kMapping) copy = {.kind = Node::kMapping, .location = key.location};
  if (!copy.find(key.text)) copy.members.push_back({key, seal({})});
  for (Member& member : copy.members) {
    if (member.key.text == key.text) member.value = with_value(member.value, path.subspan(1), value);
  }
  return seal(std::move(copy));
}

}  // namespace fieldbake
