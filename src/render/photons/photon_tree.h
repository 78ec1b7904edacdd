// A tree over footprints or tubes. It is walked in one fixed order, so that sums of their light keep their
// bits.
#pragma once

#include <bit>
#include <span>

#include "core/buffer.h"
#include "core/callables.h"
#include "core/parallel.h"
#include "render/photons/photon_paths.h"

namespace fieldbake {

inline constexpr int kLeafSize = 16;

/// Neighbouring records, by component. Spare slots repeat the first, without its light.
template <class Record>
struct PhotonLeaf {
  std::array<std::array<float, kLeafSize>, sizeof(Record) / sizeof(float)> rows;
};

/// A box's corners, or a capsule's ends and their radii.
using PhotonBounds = std::array<Quad, 2>;

struct PhotonNode {
  PhotonBounds bounds;
  int32_t after;  ///< the node to go on to if this one is missed; a leaf's is the next
  int32_t first_leaf;
};

/// Puts records that lie close together, by both of their `places`, in one leaf. Calls `fill(leaf, records)`
/// for each, from any thread, which returns its bounds; `join` bounds two of those.
Buffer<PhotonNode> build_photon_tree(
    size_t records, FunctionRef<std::array<Float3, 2>(size_t)> places,
    FunctionRef<PhotonBounds(size_t, std::span<const uint32_t>)> fill,
    FunctionRef<PhotonBounds(const PhotonBounds&, const PhotonBounds&)> join);

/// A `Record` is all floats, and has a `power` and a static `join` and `can_be_shared`.
template <class Record>
struct PhotonTree {
  Buffer<PhotonNode> nodes;
  Buffer<PhotonLeaf<Record>> leaves;

  PhotonTree() = default;
  PhotonTree(std::span<const Record> records, std::span<const PhotonBounds> bounds)
      : leaves((records.size() + kLeafSize - 1) / kLeafSize) {
    const auto fill = [&](size_t leaf, std::span<const uint32_t> own) {
      std::array<PhotonBounds, kLeafSize> joined;
      for (size_t slot = 0; slot < kLeafSize; ++slot) {
        const uint32_t index = own[slot < own.size() ? slot : 0];
        Record record = records[index];
        if (slot >= own.size()) record.power = {};
        const auto components = std::bit_cast<std::array<float, sizeof(Record) / sizeof(float)>>(record);
        for (size_t row = 0; row < components.size(); ++row) leaves[leaf].rows[row][slot] = components[row];
        joined[slot] = bounds[index];
      }
      for (size_t half = kLeafSize / 2; half > 0; half /= 2) {
        for (size_t slot = 0; slot < half; ++slot)
          joined[slot] = Record::join(joined[slot], joined[slot + half]);
      }
      return joined.front();
    };
    nodes = build_photon_tree(
        records.size(),
        [&](size_t i) {
          return std::array{bounds[i][0].vector, bounds[i][1].vector};
        },
        fill, [](const PhotonBounds& a, const PhotonBounds& b) { return Record::join(a, b); });
  }
};

/// `make(a block's waypoints, records, their bounds)` writes at most a record for each, and returns how many.
template <class Record, class Make>
PhotonTree<Record> gather_tree(const PhotonPaths& paths, const Make& make) {
  Buffer<Record> records(paths.size());
  Buffer<PhotonBounds> bounds(records.size());
  std::vector<size_t> starts(paths.blocks() + 1), counts(paths.blocks());
  for (size_t i = 0; i < paths.blocks(); ++i) starts[i + 1] = starts[i] + paths.block(i).size();
  parallel_for(paths.blocks(), 1, [&](size_t i, size_t) {
    counts[i] = make(paths.block(i), records.data() + starts[i], bounds.data() + starts[i]);
  });
  size_t count = 0;
  for (size_t i = 0; i < paths.blocks(); ++i) {
    for (size_t from = starts[i]; from < starts[i] + counts[i]; ++from, ++count) {
      records[count] = records[from];
      bounds[count] = bounds[from];
    }
  }
  return {std::span<const Record>(records).first(count), std::span(bounds).first(count)};
}

}  // namespace fieldbake
