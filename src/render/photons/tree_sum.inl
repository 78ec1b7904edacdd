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

/// Bit i says whether slot i passes the test, which takes a vector of slots at once.
template <class Record, class Test>
HWY_INLINE uint32_t slots_that(const PhotonGroup<Record>& group, const Test& test) {
  uint32_t bits = 0;
  for (int first = 0; first < kBranching; first += Floats::kCount)
    bits |= to_bits(test(Picked<Record, SlotsFrom>{group, {first}})) << first;
  return bits;
}

/// Records that can be shared are each counted by just one of a pixel's samples. The first few samples take a
/// slot each of every leaf, so that the others need not search for them at all. Many samples go round more
/// than once, or the picture would not converge.
struct Turns {
  static constexpr int kLongestRound = 64;
  int takers;
  Ints slot;
  Where has_turn;
  Floats weight;
  int run = -1;  ///< the first lane's slot, if the others' follow it

  HWY_INLINE explicit Turns(const SampleNumbers& samples)
      : takers(std::min(samples.count, kBranching)),
        slot(samples.sample & (kLongestRound - 1)),
        has_turn(below(slot, kBranching)) {
    const int whole_rounds = samples.count / kLongestRound;
    weight = float(samples.count) /
             (float(whole_rounds) + zero_unless(below(slot, samples.count % kLongestRound), 1.0F));
    const int first = Spilled<int32_t>(slot)[0];
    if (takers == kBranching && first + Floats::kCount <= kBranching &&
        none(!same(slot, Ints::counting(first))))
      run = first;
  }
};

/// Calls `sum.add(records, weight, lanes)` in each leaf that lanes can `enter`. Lanes mostly keep together,
/// so `may_enter` first tests all of a node's children at once against a bundle that holds every lane, and
/// `may_add` all of a leaf's records. Those two drop nothing that would count, and so change no bit.
template <class Record, class Sum>
class TreeSum {
 public:
  HWY_INLINE TreeSum(const PhotonTree<Record>& tree, const Turns& turns, Sum& sum)
      : tree_(tree), turns_(turns), sum_(sum) {}

  HWY_INLINE void run(Where lanes) {
    struct Waiting {
      Where lanes;
      int node;
      uint32_t children;
    };
    std::array<Waiting, kMostLevels> path;
    const int top = int(tree_.levels.size()) - 1;
    if (top >= 0) path[top] = {lanes, 0, children_of(top, 0)};
    for (int level = top; level >= 0 && level <= top;) {
      auto& [entered, node, children] = path[level];
      if (children == 0) {
        ++level;
        continue;
      }
      const int slot = std::countr_zero(children), child = node * kBranching + slot;
      children &= children - 1;
      const PhotonGroup<PhotonBounds>& group = tree_.levels[level][node];
      const Picked<PhotonBounds, OneSlot> bounds{group, {slot}};
      if (level == 0) {
        add_leaf(child, bounds, turns_.takers > 1 && Record::can_be_shared(group[slot]), entered);
      } else if (const Where met = entered & sum_.enter(bounds); any(met)) {
        --level;
        path[level] = {met, child, children_of(level, child)};
      }
    }
  }

 private:
  HWY_INLINE uint32_t children_of(int level, int node) const {
    const size_t below = level > 0 ? tree_.levels[level - 1].size() : tree_.leaves.size();
    const size_t count = std::min<size_t>(below - size_t(node) * kBranching, kBranching);
    return ((1U << count) - 1) & slots_that(tree_.levels[level][node], [&](const auto& bounds) HWY_ATTR {
             return sum_.may_enter(bounds);
           });
  }

  HWY_INLINE void add_leaf(int index, const Picked<PhotonBounds, OneSlot>& bounds, bool is_shared,
                           Where lanes) {
    if (lanes = lanes & sum_.enter(bounds); none(lanes)) return;
    const PhotonGroup<Record>& leaf = tree_.leaves[index];
    if (is_shared && turns_.run >= 0)
      return sum_.add(Picked<Record, SlotsFrom>{leaf, {turns_.run}}, turns_.weight, lanes);
    uint32_t slots =
        slots_that(leaf, [&](const auto& records) HWY_ATTR { return sum_.may_add(records, lanes); });
    for (int turn = 0; is_shared && slots != 0 && turn < kBranching; turn += turns_.takers) {
      sum_.add(Picked<Record, OwnSlots>{leaf, {min(turns_.slot + turn, kBranching - 1)}}, turns_.weight,
               lanes & below(turns_.slot + turn, kBranching));
    }
    for (; !is_shared && slots != 0; slots &= slots - 1)
      sum_.add(Picked<Record, OneSlot>{leaf, {std::countr_zero(slots)}}, 1.0F, lanes);
  }

  const PhotonTree<Record>& tree_;
  const Turns& turns_;
  Sum& sum_;
};
