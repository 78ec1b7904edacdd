// Summing over a PhotonTree. Members of its records are named by their offsets in bytes.

/// One slot of a leaf for all lanes.
template <class Leaf>
struct CommonSlot {
  const Leaf& leaf;
  int slot;

  HWY_INLINE Floats number(size_t member) const { return leaf.rows[member / sizeof(float)][slot]; }
  HWY_INLINE Floats3 vector(size_t member) const {
    return {number(member), number(member + 4), number(member + 8)};
  }
};

/// A slot for each lane.
template <class Leaf>
struct OwnSlots {
  const Leaf& leaf;
  Ints slot;

  HWY_INLINE Floats number(size_t member) const {
    const float* row = leaf.rows[member / sizeof(float)].data();
    if constexpr (Floats::kCount < 8) return gather(row, slot);
    const auto lane = hn::IndicesFromVec(Floats::Tag(), (slot & (Floats::kCount - 1)).raw);
    Floats value = hn::TableLookupLanes(Floats::load(row).raw, lane);
    for (int first = Floats::kCount; first < kLeafSize; first += Floats::kCount)
      value = select(below(slot, first), value, hn::TableLookupLanes(Floats::load(row + first).raw, lane));
    return value;
  }
  HWY_INLINE Floats3 vector(size_t member) const {
    return {number(member), number(member + 4), number(member + 8)};
  }
};

/// Calls `sum.add(slot, weight, lanes)` in each leaf whose bounds `sum.meets`. Where they may, a pixel's
/// samples take the slots in turn, so that together they count each once.
template <class Record, class Sum>
HWY_INLINE void sum_tree(const PhotonTree<Record>& tree, const SampleNumbers& samples, Where lanes,
                         Sum& sum) {
  const Ints first = samples.sample & (kLeafSize - 1);
  const Floats takers =
      float(samples.count / kLeafSize) + zero_unless(below(first, samples.count % kLeafSize), 1.0F);
  const Floats weight = float(samples.count) / max(takers, 1.0F);
  for (size_t index = 0; index < tree.nodes.size();) {
    const PhotonNode& node = tree.nodes[index];
    const Where met = lanes & sum.meets(node.bounds);
    if (none(met)) {
      index = node.after;
      continue;
    }
    ++index;
    if (node.leaf < 0) continue;
    const PhotonLeaf<Record>& leaf = tree.leaves[node.leaf];
    if (samples.count == 1 || !Record::can_be_shared(node.bounds)) {
      for (int slot = 0; slot < kLeafSize; ++slot)
        sum.add(CommonSlot<PhotonLeaf<Record>>{leaf, slot}, 1.0F, met);
      continue;
    }
    for (int turn = 0; turn < kLeafSize; turn += samples.count) {
      sum.add(OwnSlots<PhotonLeaf<Record>>{leaf, min(first + turn, kLeafSize - 1)}, weight,
              met & below(first + turn, kLeafSize));
    }
  }
}
