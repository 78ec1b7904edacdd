// `$name`, `${name}` and `${name:02}` in a scene's values.
#pragma once

#include <map>
#include <set>

#include "scene/load/tree.h"

namespace fieldbake {

class Variables {
 public:
  /// `declared` is the mapping of `vars`, whose values may use one another. Mistakes go to `errors`.
  Variables(const NodePtr& declared, const std::string& scene_stem, std::vector<Diagnostic>& errors);

  /// The tree with every variable replaced. A value that is only a variable takes the variable's type.
  /// `$frame` leaves a gap, for `in_frame` to fill.
  NodePtr expand(const NodePtr& node);

 private:
  NodePtr expand_text(const Node& scalar);
  NodePtr value_of(const std::string& name, const SourceLocation& use);
  NodePtr broken(const SourceLocation& location, std::string message);

  std::map<std::string, NodePtr, std::less<>> declared_, expanded_;
  std::map<NodePtr, NodePtr> shared_;  ///< expansions of nodes that aliases may bring up again
  std::set<std::string> in_progress_;
  size_t expanded_bytes_ = 0;
  std::vector<Diagnostic>& errors_;
};

}  // namespace fieldbake
