// A scene's text as a tree of scalars, lists and mappings, each of which knows its place.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "schema/values.h"

namespace fieldbake {

inline constexpr size_t kMostSceneBytes = size_t{64} << 20;
inline constexpr int kDeepestNesting = 64;
inline constexpr size_t kMostValues = 5'000'000;

struct Node;
/// Nodes never change, so that aliases and variables can share them.
using NodePtr = std::shared_ptr<const Node>;

struct Member {
  Name key;
  NodePtr value;
};

/// Where in a text the frame's number goes, and to how many digits it is padded.
struct FrameGap {
  size_t offset = 0;
  int width = 1;
};

struct Node {
  /// A broken node has had its error reported, and causes no more.
  enum Kind { kEmpty, kScalar, kList, kMapping, kBroken };

  Kind kind = kEmpty;
  SourceLocation location;
  std::string text;
  bool is_unquoted = false;  ///< so that, if it looks like a number, it is one
  std::vector<NodePtr> items;
  std::vector<Member> members;
  size_t values = 1;        ///< in and under it, counting shared nodes each time
  int depth = 0;            ///< of lists and mappings in and under it
  bool has_dollar = false;  ///< in or under it
  bool uses_frame = false;  ///< in or under it, even once the gaps are filled
  std::vector<FrameGap> frame_gaps;

  /// The value of a mapping's key, or null.
  NodePtr find(std::string_view key) const;
};

/// Counts what the node holds, and throws bad_input if that is over a limit.
NodePtr seal(Node node);

/// These throw bad_input when a scene is over the limit.
void check_nesting(int depth, const SourceLocation& location);
void check_value_count(size_t values, const SourceLocation& location);

/// `over` on top of `under`: mapping by mapping, with anything else replaced.
NodePtr merge(const NodePtr& under, const NodePtr& over);

/// A copy in which the value at `path`, of keys and list indices, is `value`. Throws bad_input.
NodePtr with_value(const NodePtr& root, std::span<const Name> path, const NodePtr& value);
inline NodePtr with_member(const NodePtr& mapping, const std::string& key, const NodePtr& value) {
  return with_value(mapping, std::array{Name{key}}, value);
}

}  // namespace fieldbake
