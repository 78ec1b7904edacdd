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

/// A leaf has this many records, and a node this many children.
inline constexpr int kBranching = 16, kMostLevels = 8;

/// Records that are all floats, stored by component.
template <class Record>
struct PhotonGroup {
  using Components = std::array<float, sizeof(Record) / sizeof(float)>;

  std::array<std::array<float, kBranching>, std::tuple_size_v<Components>> rows;

  void set(size_t slot, const Record& record) {
    const auto components = std::bit_cast<Components>(record);
    for (size_t row = 0; row < rows.size(); ++row) rows[row][slot] = components[row];
  }
  Record operator[](size_t slot) const {
    Components components;
#pragma GCC unroll 8
    for (size_t row = 0; row < rows.size(); ++row) components[row] = rows[row][slot];
    return std::bit_cast<Record>(components);
  }
};

/// A box's corners, or a capsule's ends and their radii.
using PhotonBounds = std::array<Quad, 2>;

/// An order in which each run of a power of two lies close together, by both of its vectors. It goes by class
/// first, so that classes hardly mix.
std::vector<uint32_t> order_by_place(std::span<const PhotonBounds> bounds,
                                     int (*class_of)(const PhotonBounds&));

/// A `Record` has a `power`, `bounds`, and a static `join` and `class_of`.
template <class Record>
struct PhotonTree {
  /// Spare slots repeat the first, without its light.
  Buffer<PhotonGroup<Record>> leaves;
  /// The first holds the leaves' bounds, each other those of the level before, and the last is one node.
  std::vector<Buffer<PhotonGroup<PhotonBounds>>> levels;

  PhotonTree() = default;
  explicit PhotonTree(std::span<const Record> records) : leaves(groups_for(records.size())) {
    Buffer<PhotonBounds> bounds(records.size());
    std::ranges::transform(records, bounds.begin(), &Record::bounds);
    const std::vector<uint32_t> order = order_by_place(bounds, Record::class_of);
    Buffer<PhotonBounds> joined(leaves.size());
    parallel_for(leaves.size(), 256, [&](size_t begin, size_t end) {
      for (size_t leaf = begin; leaf < end; ++leaf) {
        joined[leaf] = fill(leaf, records.size(), [&](size_t slot, size_t i, bool is_spare) {
          Record record = records[order[i]];
          if (is_spare) record.power = {};
          leaves[leaf].set(slot, record);
          return bounds[order[i]];
        });
      }
    });
    while (joined.size() > (levels.empty() ? 0 : 1)) joined = add_level(joined);
  }

 private:
  static size_t groups_for(size_t count) { return (count + kBranching - 1) / kBranching; }

  /// Calls `put(slot, index among the count, whether it is spare)`, and joins the bounds that it returns.
  template <class Put>
  static PhotonBounds fill(size_t group, size_t count, const Put& put) {
    std::array<PhotonBounds, kBranching> parts;
    for (size_t slot = 0, first = group * kBranching; slot < kBranching; ++slot)
      parts[slot] = put(slot, first + slot < count ? first + slot : first, first + slot >= count);
    for (size_t half = kBranching / 2; half > 0; half /= 2) {
      for (size_t i = 0; i < half; ++i) parts[i] = Record::join(parts[2 * i], parts[2 * i + 1]);
    }
    return parts.front();
  }

  Buffer<PhotonBounds> add_level(std::span<const PhotonBounds> below) {
    auto& nodes = levels.emplace_back(groups_for(below.size()));
    Buffer<PhotonBounds> joined(nodes.size());
    for (size_t node = 0; node < nodes.size(); ++node) {
      joined[node] = fill(node, below.size(), [&](size_t slot, size_t i, bool) {
        nodes[node].set(slot, below[i]);
        return below[i];
      });
    }
    return joined;
  }
};

/// `make(a block's waypoints, records)` writes at most a record for each, and returns how many.
template <class Record, class Make>
Buffer<Record> gather_records(const PhotonPaths& paths, const Make& make) {
  Buffer<Record> records(paths.size());
  std::vector<size_t> starts(paths.blocks() + 1), counts(paths.blocks());
  for (size_t i = 0; i < paths.blocks(); ++i) starts[i + 1] = starts[i] + paths.block(i).size();
  parallel_for(paths.blocks(), 1,
               [&](size_t i, size_t) { counts[i] = make(paths.block(i), records.data() + starts[i]); });
  size_t count = 0;
  for (size_t i = 0; i < paths.blocks(); count += counts[i++]) {
    if (count < starts[i]) std::copy_n(records.data() + starts[i], counts[i], records.data() + count);
  }
  records.resize(count);
  return records;
}

}  // namespace fieldbake
