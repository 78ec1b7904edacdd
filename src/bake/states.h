// A bake's state on its way to and from the cache.
#pragma once

#include <span>

#include "bake/bake.h"

namespace fieldbake {

/// The arrays that make up a state. They have their sizes before they are loaded, and must stay in place
/// while this lives.
class StateArrays {
 public:
  template <class... Arrays>
  explicit StateArrays(Arrays&... arrays) {
    (add(arrays), ...);
  }

  template <class Array>
  void add(Array& array) {
    arrays_.push_back(std::as_writable_bytes(std::span(array)));
  }

  /// False, with nothing changed, unless the cache holds a state of these sizes.
  bool load(Digest key, const BakeContext& context) const;
  /// Does nothing if there is no cache.
  void store(Digest key, const BakeContext& context) const;

 private:
  size_t bytes() const;

  std::vector<std::span<std::byte>> arrays_;
};

/// Of where the cells are.
Digest key_of(const GridLayout& layout);

}  // namespace fieldbake
