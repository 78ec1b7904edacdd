// Turns the steps of bent rays into polylines with few corners.

template <class SlotOf>
HWY_INLINE void add_corners(Polylines& polylines, const SlotOf& slot_of, const Floats3& offset, Floats length,
                            Floats log_index, Floats index_slope, Where lanes) {
  const Spilled3 offsets(offset);
  const Spilled<float> lengths(length), log_indices(log_index), slopes(index_slope);
  for_each_lane(lanes, [&](int lane) HWY_ATTR {
    polylines.add(slot_of(lane), offsets[lane], lengths[lane], log_indices[lane], slopes[lane]);
  });
}

/// ln n along a step. Only photons keep count of it.
struct IndexSpan {
  Floats start, rise;
};

/// A leg that turns by some angle strays from its chord by at most a quarter of that times its length. So
/// gentle steps, as through heat haze, join into one leg, and a sharp one is cut into several.
class PolylineRecorder {
 public:
  PolylineRecorder(float stray, Polylines& polylines, const Slots& slots, const TwoFloat3& origin,
                   Floats length, Floats turn)
      : leg_length(length),
        leg_turn(turn),
        stray_(stray),
        polylines_(polylines),
        slots_(slots),
        origin_(origin) {}

  /// The curve's lengths count from `straight`.
  HWY_NOINLINE void add(const CurveSegment& curve, const Floats& straight, const IndexSpan& index) {
    constexpr float kEvenIndex = 0.15F;   // the most that ln n changes along a leg
    constexpr float kFlatness = 2e-4F;    // of a step: none is cut more finely
    constexpr float kCornerTurn = 1e18F;  // so large that the leg must end
    const Floats size = curve.size(), sagitta = sagitta_of(curve), turn = 8 * sagitta / max(size, 1e-30F);
    const Floats3 start = curve.start - origin_;
    const Floats start_length = straight + curve.start_length;
    const auto slot_of = [this](int lane) { return slots_[lane]; };

    const Where is_graded = abs(index.rise) > 0.02F * kEvenIndex;
    const Where is_new =
        curve.lanes &
        (is_graded | ((leg_length > 0) & ((leg_turn + turn) * (leg_length + size) > 4 * stray_)));
    const Floats legs =
        1 +
        floor(min(max(sqrt(sagitta / max(kFlatness * size + 1e-30F, stray_)), abs(index.rise) / kEvenIndex),
                  1000.0F));
    const Floats slope = zero_unless(is_graded, index.rise / size);
    add_corners(polylines_, slot_of, start, start_length, index.start, slope, is_new);
    for (int i = 1; any(curve.lanes & (legs > float(i))); ++i) {
      const Floats t = curve.share * float(i) / legs;
      add_corners(polylines_, slot_of, start + curve.arc.offset(t), start_length + curve.arc.scale * t,
                  index.start + index.rise * float(i) / legs, slope, curve.lanes & (legs > float(i)));
    }
    const Where goes_on = equal(legs, 1) & !is_new;
    leg_length = select(curve.lanes, zero_unless(goes_on, leg_length) + size / legs, leg_length);
    leg_turn =
        select(curve.lanes,
               select(curve.is_kinked, kCornerTurn, zero_unless(goes_on, leg_turn) + turn / legs), leg_turn);
  }

  Floats leg_length, leg_turn;  ///< since the last corner

 private:
  float stray_;
  Polylines& polylines_;
  const Slots& slots_;
  TwoFloat3 origin_;
};
