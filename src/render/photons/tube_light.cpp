// The light of photons' tubes, as fog scatters it along camera rays.
#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
#include "render/kernel.inl"

namespace {

/// A segment, and all that lies within `radius` of its start, which grows by `slope` for each metre.
struct Cone {
  Floats3 origin, direction;
  Floats length, radius, slope;

  /// One that holds those of the lanes, and is the same in all.
  HWY_INLINE Cone around(Where lanes) const {
    const auto middle = [&](const Floats3& v)
                            HWY_ATTR { return (most_among(lanes, v) + least_among(lanes, v)) * 0.5F; };
    const Floats3 from = middle(origin), sum = middle(direction);
    const Floats3 heading = select(dot(sum, sum) > 0.01F, unit(sum), {1.0F, 0.0F, 0.0F});
    return {from, heading, most_among(lanes, length),
            most_among(lanes, radius + HWY_NAMESPACE::length(origin - from)),
            most_among(lanes, slope + HWY_NAMESPACE::length(direction - heading))};
  }

  /// Seen along the cone, a capsule is a circle that slides and grows.
  template <class Capsule>
  HWY_INLINE Where meets(const Capsule& capsule) const {
    std::array<Floats3, 2> aside;
    std::array<Floats, 2> depth, size;
    for (int end = 0; end < 2; ++end) {
      const auto [centre, own] = capsule.quad(end);
      const Floats3 offset = centre - origin;
      depth[end] = dot(offset, direction);
      aside[end] = offset - direction * depth[end];
      size[end] = own + radius + slope * (HWY_NAMESPACE::length(offset) + own + radius);
    }
    const Floats3 slide = aside[1] - aside[0];
    const Floats growth = size[1] - size[0], bowing = dot(slide, slide) - growth * growth;
    const Floats nearest =
        select(bowing > 0, clamp((size[0] * growth - dot(aside[0], slide)) / bowing, 0.0F, 1.0F),
               zero_unless(growth > 0, 1.0F));
    const Floats3 miss = aside[0] + slide * nearest;
    return (dot(miss, miss) <= square(size[0] + growth * nearest)) &
           (max(depth[0] + size[0], depth[1] + size[1]) >= 0) &
           (min(depth[0] - size[0], depth[1] - size[1]) <= length);
  }
};

/// Along one leg.
class TubeSum {
 public:
  HWY_INLINE TubeSum(const World& world, const Profile& profile, const Leg& leg, bool has_bands, Where lanes)
      : profile_(profile),
        leg_(leg),
        origin_(leg.origin - splat(SplitPoint::of(world.camera.record().position))),
        phase_{world.medium.anisotropy},
        blur_(kLeastPixels * float(world.camera.record().pixel_width().at_eye)),
        blur_slope_(kLeastPixels * float(world.camera.record().pixel_width().slope)),
        own_{origin_, leg.direction, leg.length, 2 * least_width(0.0F), 2 * blur_slope_ + 1e-6F},
        all_(own_.around(lanes)),
        parts_(has_bands ? 3 : 2) {}

  template <class Capsules>
  HWY_INLINE Where may_enter(const Capsules& capsules, Where) const {
    return all_.meets(capsules);
  }
  template <class Capsule>
  HWY_INLINE Where enter(const Capsule& capsule) const {
    return own_.meets(capsule);
  }
  template <class Slots>
  HWY_INLINE Where may_add(const Slots& slots, Where) const {
    return all_.meets(slots);
  }

  /// The kernel is integrated along the leg in closed form, over just the part that lies between the tube's
  /// ends. So tubes join without a seam, and one that is seen end on stays finite.
  template <class Slot>
  HWY_INLINE void add(const Slot& slot, Floats weight, Where lanes) {
    constexpr float kLeastSine = 1e-5F, kPeak = 1.1641F;  // the integral of 4 (1 - x^2)^3 / pi
    const Floats3 axis = slot.vector(offsetof(Tube, axis)), offset = origin_ - slot.quad(0).vector;
    Floats3 normal = cross(axis, leg_.direction);
    if (const Where is_parallel = dot(normal, normal) < kLeastSine * kLeastSine; any(is_parallel))
      normal = select(is_parallel, Basis(axis).x * kLeastSine, normal);
    const Floats sine = length(normal), inverse_sine = 1 / sine,
                 tube_length = slot.number(offsetof(Tube, length));
    const Floats3 apart = normal * inverse_sine, across = cross(apart, axis),
                  cap = slot.vector(offsetof(Tube, cap));

    // Where the leg lies past the tube's start, and short of its cap.
    const Floats past = dot(offset, axis), cosine = dot(leg_.direction, axis);
    Spans<float> span =
        Spans<float>{0.0F, leg_.length}
            .within(where_positive(past, cosine))
            .within(where_positive(tube_length - dot(offset, cap), -dot(leg_.direction, cap)));
    const Floats aside = dot(offset, across), crossing = -aside * inverse_sine;
    const Floats nearest = clamp(crossing, span.first, span.last);
    const Floats share = clamp((past + cosine * nearest) / tube_length, 0.0F, 1.0F);
    Floats width2 = square(least_width(nearest)), depth2 = width2;
    for (size_t part = 0; part < parts_; ++part) {
      const size_t member = offsetof(Tube, widths) + part * 2 * sizeof(Float3);
      const Floats3 half = mix(slot.vector(member), slot.vector(member + sizeof(Float3)), share);
      width2 += square(dot(half, apart));
      depth2 += square(dot(half, across));
    }
    const Floats height = 1 - square(dot(offset, apart)) / width2;
    if (lanes = lanes & (height > 0) & (span.first < span.last); none(lanes)) return;

    const Floats half_chord = sqrt(depth2 * height) * inverse_sine;
    span = span.within({crossing - half_chord, crossing + half_chord});
    if (lanes = lanes & (span.first < span.last); none(lanes)) return;
    const Floats covered = kernel_up_to((span.last - crossing) / half_chord) -
                           kernel_up_to((span.first - crossing) / half_chord);
    const Floats middle = 0.5F * (span.first + span.last);
    Spots spots;
    profile_.find_by_distance(leg_.start + middle, lanes, spots);
    const Floats fading = mix(1.0F, slot.number(offsetof(Tube, fading)),
                              clamp((past + cosine * middle) / tube_length, 0.0F, 1.0F));
    const Floats glow = kPeak * height * height * height * sqrt(height / width2) * max(covered, 0.0F) *
                        inverse_sine * fading * spots.scattering * phase_.eval(leg_.direction, -axis);
    const Colors added =
        zero_unless(lanes, slot.vector(offsetof(Tube, power)) * spots.tint * (glow * weight));
    light += added;
    const Where is_strongest = largest(added) > strongest_;
    strongest_ = max(strongest_, largest(added));
    along_ = select(is_strongest, middle, along_);
    to_axis_ = select(is_strongest,
                      axis * clamp(past + cosine * middle, 0.01F * tube_length, 0.99F * tube_length) -
                          (offset + leg_.direction * middle),
                      to_axis_);
  }

  /// A wide tube may bulge through a wall that it runs beside. The strongest one is tested for all.
  HWY_INLINE Where is_lit(const World& world) const {
    const Floats distance = length(to_axis_);
    Blocker blocker;
    find_blocker(world, {leg_.origin + leg_.direction * along_, to_axis_ * (1 / distance), distance},
                 distance > 0, blocker);
    return below(blocker.object, 0) | blocker.is_glass;
  }

  Colors light = Colors::zero();

 private:
  /// No tube looks thinner than this, on either side of its axis.
  static constexpr float kLeastPixels = 0.75F;

  HWY_INLINE Floats least_width(Floats along) const {
    return blur_ + blur_slope_ * (leg_.start + along) + 1e-15F;
  }

  static HWY_INLINE Spans<float> where_positive(Floats value, Floats slope) {
    const Floats root = -value * finite_inverse(slope);
    const Where falls = finite_inverse(slope) < 0;
    return {select(falls, -kEndless, root), select(falls, root, kEndless)};
  }

  /// The share of (1 - x^2)^3 that lies between 0 and x.
  static HWY_INLINE Floats kernel_up_to(Floats x) {
    const Floats x2 = x * x;
    return x * (35 + x2 * (-35 + x2 * (21 - 5 * x2))) * (1.0F / 32);
  }

  const Profile& profile_;
  const Leg& leg_;
  Floats3 origin_;  ///< the leg's, from the eye
  Phase phase_;
  float blur_, blur_slope_;
  Cone own_, all_;
  size_t parts_;
  Floats strongest_ = 0.0F, along_ = 0.0F;
  Floats3 to_axis_ = Floats3::zero();
};

HWY_NOINLINE void add_tubes(const World& world, const BentLight& bent, const Profile& profile, const Leg& leg,
                            const Turns& turns, const Where& lanes, Colors& light) {
  TubeSum sum(world, profile, leg, bent.has_bands, lanes);
  for_each_leaf(bent.tubes, sum, lanes, [&](int leaf, Where met) HWY_ATTR {
    add_in_turns(bent.tubes.leaves[leaf], sum, turns, met, sum);
  });
  if (any(largest(sum.light) > 0)) light += zero_unless(sum.is_lit(world), sum.light);
}

/// Joins short legs into chords that stray from them by about that much. Every lane ends a chord at every few
/// legs, so that lanes keep in step.
template <class Visit>
HWY_INLINE void for_each_chord(std::span<const Leg> legs, float stray, Where lanes, const Visit& visit) {
  constexpr size_t kMostJoined = 3;
  Leg chord = legs.front();
  Floats3 heading = chord.direction;
  const auto end = [&](Where ending) HWY_ATTR {
    if (ending = ending & (chord.length > 0); any(ending)) visit(chord, ending);
  };
  for (size_t i = 1; i < legs.size(); ++i) {
    const Leg& next = legs[i];
    const Floats3 way = (next.origin - chord.origin) + next.direction * next.length;
    const Floats3 aside = cross(way, heading), behind = cross(next.origin - chord.origin, unit(way));
    const Where joins = everywhere_if(i % kMostJoined != 1) & (chord.length > 0) & (next.length > 0) &
                        (dot(aside, aside) < 16 * stray * stray) & (dot(behind, behind) < stray * stray);
    end(lanes & !joins);
    chord = {select(joins, chord.origin, next.origin), select(joins, unit(way), next.direction),
             select(joins, chord.start, next.start), select(joins, length(way), next.length)};
    heading = select(joins, heading, next.direction);
  }
  end(lanes);
}

}  // namespace

void add_tube_light(const World& world, const Profile& profile, const Turns& turns, const Where& lanes,
                    Colors& light) {
  const Where taking = lanes & turns.has_turn;
  for (const BentLight& bent : world.bent_lights) {
    if (bent.tubes.leaves.empty() || none(taking)) continue;
    for_each_chord(profile.legs(), bent.stray, taking, [&](const Leg& chord, const Where& some) HWY_ATTR {
      add_tubes(world, bent, profile, chord, turns, some, light);
    });
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
