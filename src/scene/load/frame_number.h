// Puts a frame's number where a tree says `$frame`.
#pragma once

#include "scene/load/tree.h"

namespace fieldbake {

/// Whatever does not use the number is shared with `node`.
NodePtr in_frame(const NodePtr& node, int frame);

/// The scene with `%04d` for the number in its outputs' paths, which then name sequences like any other.
NodePtr with_numbered_outputs(const NodePtr& root);

/// `node`, unless it uses the number; then a broken one, and an error at each use. `key` is where it stands.
NodePtr without_frame(const NodePtr& node, std::string_view key, std::vector<Diagnostic>& errors);

}  // namespace fieldbake
