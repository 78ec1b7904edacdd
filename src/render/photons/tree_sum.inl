// Summing over a PhotonTree. Members of its records are named by their offsets in bytes.

/// Reads the records of a group that `Pick` puts in the lanes.
template <class Record, class Pick>
struct Picked {
  const PhotonGroup<Record>& group;
  Pick pick;

  HWY_INLINE Floats number(size_t member) const { return pick(group.rows[member / sizeof(float)].data()); }
  HWY_INLINE Floats3 vector(size_t member) const {
    return {number(member), number(member + 4), number(member + 8)};
  }
  HWY_INLINE QuadLanes quad(size_t index) const {
    return {vector(index * sizeof(Quad)), number(index * sizeof(Quad) + sizeof(Float3))};
  }
};

/// The same for all lanes.
struct OneSlot {
  int slot;
  HWY_INLINE Floats operator()(const float* row) const { return row[slot]; }
};

struct SlotsFrom {
  int first;
  HWY_INLINE Floats operator()(const float* row) const { return Floats::load(row + first); }
};

struct OwnSlots {
  Ints slot;
  HWY_INLINE Floats operator()(const float* row) const {
    if constexpr (Floats::kCount < 8) return gather(row, slot);
    const auto lane = hn::IndicesFromVec(Floats::Tag(), (slot & (Floats::kCount - 1)).raw);
    Floats value = hn::TableLookupLanes(Floats::load(row).raw, lane);
    for (int first = Floats::kCount; first < kBranching; first += Floats::kCount)
      value = select(below(slot, first), value, hn::TableLookupLanes(Floats::load(row + first).raw, lane));
    return value;
  }
};

/// Tubes and shared footprints are each counted by just one of a pixel's samples. The first few samples take
/// a slot each of every leaf, so that the others need not search for them at all. Many samples go round more
/// than once, or the picture would not converge.
struct Turns {
  static constexpr int kLongestRound = 64;
  int takers;
  Ints slot;
  Where has_turn;
  Floats weight;
  int run = -1;  ///< the first lane's slot, if the others' follow it

  /// The pixel has `count` samples. Paths of one colour show only a part of what they find, so they never
  /// rest.
  HWY_INLINE Turns(Ints sample, int count, Where has_one_color)
      : takers(std::min(count, kBranching)),
        slot(sample & select_ints(has_one_color, kBranching - 1, kLongestRound - 1)),
        has_turn(below(slot, kBranching)),
        weight(float(count) /
               select(has_one_color, turns_among(count, kBranching), turns_among(count, kLongestRound))) {
    const int first = Spilled<int32_t>(slot)[0];
    if (takers == kBranching && first + Floats::kCount <= kBranching &&
        none(!same(slot, Ints::counting(first))))
      run = first;
  }

 private:
  HWY_INLINE Floats turns_among(int count, int round) const {
    const int whole_rounds = count / round;
    return float(whole_rounds) + zero_unless(below(slot, count % round), 1.0F);
  }
};

// A `Query` says which lanes `enter` some bounds. For speed, `may_enter` first tests all of a node's children
// at once, and `may_add` all of a leaf's records. Those two drop nothing that would count, and so change no
// bit.

template <class Record>
HWY_INLINE Picked<PhotonBounds, OneSlot> bounds_of_leaf(const PhotonTree<Record>& tree, int leaf) {
  return {tree.levels[0][leaf / kBranching], {leaf % kBranching}};
}

template <class Record, class Query>
HWY_INLINE uint32_t children_to_try(const PhotonTree<Record>& tree, int level, int node, const Query& query,
                                    Where lanes) {
  const size_t below = level > 0 ? tree.levels[level - 1].size() : tree.leaves.size();
  const size_t count = std::min<size_t>(below - size_t(node) * kBranching, kBranching);
  uint32_t bits = 0;
  for (int first = 0; first < kBranching; first += Floats::kCount)
    bits |=
        to_bits(query.may_enter(Picked<PhotonBounds, SlotsFrom>{tree.levels[level][node], {first}}, lanes))
        << first;
  return bits & ((1U << count) - 1);
}

/// Calls `visit(its number, lanes)` for each leaf that some lanes enter, in order.
template <class Record, class Query, class Visit>
HWY_INLINE void for_each_leaf(const PhotonTree<Record>& tree, const Query& query, Where lanes,
                              const Visit& visit) {
  struct Waiting {
    Where lanes;
    int node;
    uint32_t children;
  };
  std::array<Waiting, kMostLevels> path;
  const int top = int(tree.levels.size()) - 1;
  if (top >= 0) path[top] = {lanes, 0, children_to_try(tree, top, 0, query, lanes)};
  for (int level = top; level >= 0 && level <= top;) {
    auto& [entered, node, children] = path[level];
    if (children == 0) {
      ++level;
      continue;
    }
    const int slot = std::countr_zero(children), child = node * kBranching + slot;
    children &= children - 1;
    const Where met = entered & query.enter(Picked<PhotonBounds, OneSlot>{tree.levels[level][node], {slot}});
    if (none(met)) continue;
    if (level == 0) {
      visit(child, met);
    } else {
      --level;
      path[level] = {met, child, children_to_try(tree, level, child, query, met)};
    }
  }
}

/// As bits.
template <class Record, class Query>
HWY_INLINE uint32_t slots_to_try(const PhotonGroup<Record>& leaf, const Query& query, Where lanes) {
  uint32_t bits = 0;
  for (int first = 0; first < kBranching; first += Floats::kCount)
    bits |= to_bits(query.may_add(Picked<Record, SlotsFrom>{leaf, {first}}, lanes)) << first;
  return bits;
}

/// Every lane takes each of the leaf's records.
template <class Record, class Query, class Sum>
HWY_INLINE void add_all(const PhotonGroup<Record>& leaf, const Query& query, Floats weight, Where lanes,
                        Sum& sum) {
  for (uint32_t slots = slots_to_try(leaf, query, lanes); slots != 0; slots &= slots - 1)
    sum.add(Picked<Record, OneSlot>{leaf, {std::countr_zero(slots)}}, weight, lanes);
}

/// Each lane takes those whose turn it is.
template <class Record, class Query, class Sum>
HWY_INLINE void add_in_turns(const PhotonGroup<Record>& leaf, const Query& query, const Turns& turns,
                             Where lanes, Sum& sum) {
  if (turns.run >= 0) return sum.add(Picked<Record, SlotsFrom>{leaf, {turns.run}}, turns.weight, lanes);
  if (turns.takers == 1) return add_all(leaf, query, 1.0F, lanes, sum);
  if (slots_to_try(leaf, query, lanes) == 0) return;
  for (int turn = 0; turn < kBranching; turn += turns.takers) {
    sum.add(Picked<Record, OwnSlots>{leaf, {min(turns.slot + turn, kBranching - 1)}}, turns.weight,
            lanes & below(turns.slot + turn, kBranching));
  }
}
