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

/// A pixel's samples take a tree's records in turn, so that together they count each once. Many samples go
/// round more than once, or the picture would not converge.
struct Turns {
  static constexpr int kLongestRound = 64;

  int round;
  Ints place;
  Floats weight;

  HWY_INLINE explicit Turns(const SampleNumbers& samples)
      : round(std::min(samples.count, kLongestRound)), place(samples.sample & (kLongestRound - 1)) {
    const int rounds = samples.count / round;
    weight = float(samples.count) / (float(rounds) + zero_unless(below(place, samples.count % round), 1.0F));
  }

  /// How many records, from the start of that leaf, come before the sample's first.
  HWY_INLINE Ints wait_from(int leaf) const {
    const Ints wait = place - leaf * kLeafSize % round;
    return select_ints(below(wait, 0), wait + round, wait);
  }
};

/// Calls `sum.add(slot, weight, lanes)` in each leaf whose bounds it can `enter`.
template <class Record, class Sum>
HWY_INLINE void sum_tree(const PhotonTree<Record>& tree, const SampleNumbers& samples, Where lanes,
                         Sum& sum) {
  const Turns turns(samples);
  for (int index = 0; index < int(tree.nodes.size());) {
    const PhotonNode& node = tree.nodes[index];
    const int records = (node.after - index + 1) / 2 * kLeafSize;
    const bool is_shared = turns.round > 1 && Record::can_be_shared(node.bounds);
    Where met = lanes;
    if (is_shared && records < turns.round) met = met & below(turns.wait_from(node.first_leaf), records);
    if (any(met)) met = met & sum.enter(node.bounds);
    index = any(met) ? index + 1 : node.after;
    if (none(met) || records > kLeafSize) continue;

    const PhotonLeaf<Record>& leaf = tree.leaves[node.first_leaf];
    if (!is_shared) {
      for (int slot = 0; slot < kLeafSize; ++slot)
        sum.add(CommonSlot<PhotonLeaf<Record>>{leaf, slot}, 1.0F, met);
      continue;
    }
    const Ints first = turns.wait_from(node.first_leaf);
    for (int turn = 0; turn < kLeafSize; turn += turns.round) {
      sum.add(OwnSlots<PhotonLeaf<Record>>{leaf, min(first + turn, kLeafSize - 1)}, turns.weight,
              met & below(first + turn, kLeafSize));
    }
  }
}
