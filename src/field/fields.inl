// The fields around a vector of points, and their summed acceleration.

// Each builds on those before it.
// clang-format off
#include "field/types.inl"
#include "field/laws.inl"
#include "field/tree.inl"
// clang-format on

/// The fields that some lane is in, in file order, so that every lane adds its own in that order.
class Surroundings {
 public:
  static_assert(sizeof(FieldLocals) + 2 * sizeof(uint32_t) <= kScratchBytesAField);

  HWY_INLINE Surroundings(const FieldTable& table, void* scratch)
      : table_(table),
        locals_(static_cast<FieldLocals*>(scratch)),
        indices_(reinterpret_cast<uint32_t*>(locals_ + table.field_count)) {}

  /// After the first call, it looks only among those that it found last, and those it was told to `expect`.
  HWY_INLINE void gather(const TwoFloat3& p, Where lanes) {
    if (std::exchange(is_first_, false)) {
      const auto holds = [&](const Ball& ball) HWY_ATTR {
        const Floats3 offset = p.high - Floats3::splat(ball.centre);
        return lanes & (dot(offset, offset) <= ball.radius * ball.radius);
      };
      walk_fields(table_, p.high, holds, [&](uint32_t index) { expect(index); });
    }
    const uint32_t candidates = count_ + std::exchange(expected_, 0);
    if (candidates > count_) std::sort(indices_, indices_ + candidates);

    count_ = 0;
    for (uint32_t i = 0; i < candidates; ++i) {
      const FieldRecord& field = table_.fields[indices_[i]];
      FieldLocals& locals = locals_[count_];
      find_locals(field, p, lanes, locals);
      if (none(locals.inside)) continue;
      find_bands(table_.bands + field.first_band, locals);
      locals.is_folded = is<Radial>(field) && law_of<Radial>(field).fold_into(locals);
      indices_[count_++] = indices_[i];
    }
  }

  HWY_INLINE const FieldLocals* begin() const { return locals_; }
  HWY_INLINE const FieldLocals* end() const { return locals_ + count_; }
  HWY_INLINE bool includes(uint32_t index) const {
    return std::binary_search(indices_, indices_ + count_, index);
  }
  /// A field that it does not include, and that some lane may be in next time.
  HWY_INLINE void expect(uint32_t index) { indices_[count_ + expected_++] = index; }
  /// Room for an index for each field.
  HWY_INLINE uint32_t* spare() const { return indices_ + table_.field_count; }

  /// At a world offset from the points, within the bands that they stand in.
  HWY_INLINE Floats3 accel(const Floats3& offset, const Floats3& heading) const {
    Floats3 sum = Floats3::zero();
    for (const FieldLocals& locals : *this) {
      if (locals.is_folded) [[likely]] {
        const Floats3 q = locals.q + offset;
        sum += q * folded_law_of(*locals.field).pull(locals, dot(q, q));
        continue;
      }
      const Floats3 local =
          local_accel(locals, locals.q + to_local(*locals.field, offset), heading, table_.is_forward);
      sum = sum + zero_unless(locals.inside, force_to_world(*locals.field, local));
    }
    return sum;
  }

 private:
  const FieldTable& table_;
  FieldLocals* locals_;
  uint32_t* indices_;
  uint32_t count_ = 0, expected_ = 0;
  bool is_first_ = true;
};
