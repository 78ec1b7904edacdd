#include "scene/load/variables.h"

#include <fmt/core.h>

#include "core/text.h"

namespace fieldbake {
namespace {

constexpr std::string_view kNameCharacters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// One use of a variable. Its length is 0 where the dollar is only a dollar.
struct Use {
  std::string name;
  std::string padding;
  size_t length = 0;
};

/// `text` begins with a dollar.
Use read_use(std::string_view text) {
  if (const size_t close = text.starts_with("${") ? text.find('}') : 0; close != 0) {
    const std::string_view inside = text.substr(2, close - 2);
    const size_t colon = std::min(inside.find(':'), inside.size());
    if (close == std::string_view::npos) return {std::string(text.substr(1)), "", text.size()};
    return {std::string(trim(inside.substr(0, colon))), std::string(inside.substr(colon)), close + 1};
  }
  const size_t end = std::min(text.find_first_not_of(kNameCharacters, 1), text.size());
  if (end == 1 || text[1] <= '9') return {};
  return {std::string(text.substr(1, end - 1)), "", end};
}

std::optional<int64_t> whole_number_in(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 1e15) return std::nullopt;
  return int64_t(*number);
}

/// The scalar as part of a text; nothing if it cannot be padded. `padding` is empty, or a colon and a width.
std::optional<Node> spelt(const Node& value, std::string_view padding) {
  const std::optional<int64_t> number = whole_number_in(value.text);
  const bool is_number = number && !value.uses_frame;
  if (padding.empty()) return is_number && value.is_unquoted ? Node{.text = std::to_string(*number)} : value;
  const int64_t width = whole_number_in(padding.substr(1)).value_or(0);
  if (width < 1 || width > 32) return std::nullopt;
  if (is_number) return Node{.text = fmt::format("{:0{}}", *number, width)};
  const bool is_frame = value.text.empty() && value.frame_gaps.size() == 1;
  return is_frame ? std::optional(Node{.frame_gaps = {{0, int(width)}}}) : std::nullopt;
}

void append(Node& text, const Node& part) {
  for (const auto& [offset, width] : part.frame_gaps)
    text.frame_gaps.push_back({text.text.size() + offset, width});
  text.text += part.text;
}

}  // namespace

Variables::Variables(const NodePtr& declared, const std::string& scene_stem, std::vector<Diagnostic>& errors)
    : errors_(errors) {
  for (const Member& member : declared->members) declared_[member.key.text] = member.value;
  const auto provide = [&](const std::string& name, Node value) {
    if (!declared_.contains(name)) declared_[name] = expanded_[name] = seal(std::move(value));
  };
  provide("scene", {.kind = Node::kScalar, .text = scene_stem});
  provide("frame", {.kind = Node::kScalar, .is_unquoted = true, .frame_gaps = {FrameGap{}}});
}

NodePtr Variables::expand(const NodePtr& node) {
  if (!node->has_dollar) return node;
  if (const auto found = shared_.find(node); found != shared_.end()) return found->second;
  if (node->kind == Node::kScalar) return shared_[node] = expand_text(*node);
  Node copy = *node;
  for (NodePtr& item : copy.items) item = expand(item);
  for (Member& member : copy.members) member.value = expand(member.value);
  return shared_[node] = seal(std::move(copy));
}

NodePtr Variables::expand_text(const Node& scalar) {
  Node result{.kind = Node::kScalar, .location = scalar.location};
  for (std::string_view rest = scalar.text; !rest.empty();) {
    const Use use = rest.starts_with('$') ? read_use(rest) : Use{};
    if (use.length == 0) {
      result.text += rest.front();
      rest.remove_prefix(rest.starts_with("$$") ? 2 : 1);
      continue;
    }
    rest.remove_prefix(use.length);
    NodePtr value = value_of(use.name, scalar.location);
    if (value->kind == Node::kBroken) return value;
    expanded_bytes_ += value->text.size() + value->items.size() + value->members.size() +
                       value->frame_gaps.size() * sizeof(FrameGap);
    if (expanded_bytes_ > kMostSceneBytes) {
      throw bad_input(scalar.location, "variables expand to more than the limit of 64 MB of scene text");
    }
    if (use.length == scalar.text.size() && use.padding.empty()) {
      if (value->kind != Node::kScalar) return value;
      Node here = *value;
      here.location = scalar.location;
      return seal(std::move(here));
    }
    if (value->kind != Node::kScalar) {
      return broken(scalar.location,
                    fmt::format("'{}' is not a word or a number, so it cannot be part of a text", use.name));
    }
    const std::optional<Node> part = spelt(*value, use.padding);
    if (!part) {
      return broken(scalar.location,
                    fmt::format("padding needs a whole number and a width, as in ${{{}:02}}", use.name));
    }
    append(result, *part);
  }
  return seal(std::move(result));
}

NodePtr Variables::value_of(const std::string& name, const SourceLocation& use) {
  if (const auto found = expanded_.find(name); found != expanded_.end()) return found->second;
  const auto declared = declared_.find(name);
  if (declared == declared_.end()) {
    std::vector<std::string> names;
    names.reserve(declared_.size());
    for (const auto& entry : declared_) names.push_back(entry.first);
    const std::string hint = did_you_mean(name, names);
    return broken(use, fmt::format("the variable '{}' is not declared in 'vars'{}", name,
                                   hint.empty() ? " (a dollar itself is written $$)" : hint));
  }
  if (!in_progress_.insert(name).second) {
    return broken(use, fmt::format("the variable '{}' depends on itself: a cycle", name));
  }
  check_nesting(int(in_progress_.size()), use);
  NodePtr value = expand(declared->second);
  in_progress_.erase(name);
  return expanded_[name] = value;
}

NodePtr Variables::broken(const SourceLocation& location, std::string message) {
  errors_.push_back({location, std::move(message)});
  return seal({.kind = Node::kBroken, .location = location});
}

}  // namespace fieldbake
