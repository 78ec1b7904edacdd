// A tree's tracks, kept so that their keyframes are read once and not again for each frame.
#pragma once

#include <tuple>

#include "scene/load/tree.h"
#include "schema/slot.h"

namespace fieldbake {

class TrackCache {
 public:
  struct Entry {
    Track track;
    Digest digest;  ///< of all of it

    explicit Entry(Track whole);
  };
  using EntryPtr = std::shared_ptr<const Entry>;

  /// `node` is an animated value, read as numbers of that form. Null if it is not here.
  EntryPtr find(const Node& node, const NumberForm& form) const;
  void add(const Node& node, const NumberForm& form, EntryPtr entry);

 private:
  using Identity = std::tuple<NodePtr, NodePtr, NodePtr, int, int, bool, bool>;
  static Identity identity_of(const Node& node, const NumberForm& form);

  std::map<Identity, EntryPtr> entries_;
};

}  // namespace fieldbake
