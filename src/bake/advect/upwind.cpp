#include "bake/advect/upwind.h"

#include <cstring>
#include <span>

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

#include "bake/advect/samples.inl"

/// A chord that crosses more of the source's cells than this looks at only some of them.
constexpr int kMostLooks = 8;
/// In chords: how often a trail looks at the source while it is being followed.
constexpr int kGlanceEvery = 4;

HWY_INLINE Mask<float> within(const FloatBox& box, const Floats3& p) {
  return (p.x >= box.low[0]) & (p.x <= box.high[0]) & (p.y >= box.low[1]) & (p.y <= box.high[1]) &
         (p.z >= box.low[2]) & (p.z <= box.high[2]);
}

/// The heads of a vector's paths. One that reaches the edge of the wind stays there.
struct Walker {
  Floats3 p;
  Mask<float> going;
  int index;  ///< among the brick's vectors

  /// Returns the share of the way that each went.
  HWY_INLINE Floats go_to(const Floats3& goal, const FloatBox& windy) {
    Floats share = zero_unless(going, 1);
    const Mask<float> leaves = going & !within(windy, goal);
    going = going ^ leaves;
    if (any(leaves)) {
      for (int axis = 0; axis < 3; ++axis) {
        const Floats edge = clamp(goal[axis], windy.low[axis], windy.high[axis]);
        share = select(equal(edge, goal[axis]), share,
                       clamp((edge - p[axis]) / (goal[axis] - p[axis]), 0, share));
      }
      p = select(leaves, mixed(p, goal, share), p);
    }
    p = select(going, goal, p);
    return share;
  }
};

using Walkers = std::array<Walker, kVectors>;

/// Where a step is halfway, by the method's own cubic, and where it ends.
using Step = std::array<Floats3, 2>;

/// Calls `take(walker, step, steps_left)` until the time is up or none is going. It reorders the walkers.
template <class Take>
HWY_INLINE void walk(const Upwind& upwind, Walkers& walkers, Take take) {
  const float dt = upwind.dt;
  size_t count = kVectors;
  for (int left = upwind.steps; left > 0; --left) {
    for (size_t n = count; n-- > 0;) {
      if (none(walkers[n].going)) std::swap(walkers[n], walkers[--count]);
    }
    if (count == 0) return;
    Floats3 k[4][kVectors];
    for (int stage = 0; stage < 4; ++stage) {
      for (size_t n = 0; n < count; ++n) {
        k[stage][n] = stage == 0 ? walkers[n].p : walkers[n].p - k[stage - 1][n] * (stage == 3 ? dt : dt / 2);
      }
      to_winds(upwind.wind, {k[stage], count});
    }
    for (size_t n = 0; n < count; ++n) {
      const Floats3 move = (k[0][n] + (k[1][n] + k[2][n]) * 2.0F + k[3][n]) * (dt / 6), p = walkers[n].p;
      take(walkers[n], Step{p - move * 0.5F - (k[0][n] - k[3][n]) * (dt / 8), p - move}, left);
    }
  }
}

/// Half a step of a trail, in the source's cells.
struct Chord {
  Floats3 from, to;
  Floats first_fade, last_fade;
  Floats ceiling;  ///< no faded value on it is larger
  int walker;
};

HWY_INLINE Floats look_at_end(const AnchoredGrid& source, const Chord& chord, Floats best) {
  return select(chord.ceiling > best, max(Corners(source, chord.to).sample(0) * chord.last_fade, best), best);
}

/// Raises `best` to the faded values where a chord crosses the planes of the source's centres. Its ridges lie
/// there, so even one bright cell leaves an unbroken trail.
template <int kAxis>
HWY_INLINE Floats look_in_planes(const AnchoredGrid& source, const Chord& chord, Floats best) {
  const Floats a = chord.from[kAxis], b = chord.to[kAxis];
  Floats plane = floor(clamp(min(a, b) + 0.5F, -kFloorRange, kFloorRange)) + 0.5F;
  for (int n = 0; n < kMostLooks; ++n, plane += 1.0F) {
    const Mask<float> crosses = (chord.ceiling > best) & (plane < max(a, b));
    if (none(crosses)) break;
    const Floats t = clamp((plane - a) / (b - a), 0, 1);
    Floats3 at = mixed(chord.from, chord.to, t);
    (kAxis == 0 ? at.x : kAxis == 1 ? at.y : at.z) = plane;
    const Floats value = Corners(source, at).sample_in_plane<kAxis>();
    best = select(crosses, max(value * mixed(chord.first_fade, chord.last_fade, t), best), best);
  }
  return best;
}

/// Looks at a few of the chords' ends first: what it finds there spares most of them a search.
void find_trails(const Upwind& upwind, Walkers& walkers, float* values) {
  const AnchoredGrid& source = upwind.source;
  Floats bests[kVectors];
  for (const Walker& walker : walkers) {
    bests[walker.index] = max(Corners(source, in_cells(source, walker.p)).sample(0), 0.0F);
  }
  // Kept from brick to brick, since growing it costs a tenth of the time. A std::vector would not align it.
  thread_local Buffer<Chord> chords;
  chords.clear();
  const float fade_per_half = 0.5F / float(upwind.steps);
  walk(upwind, walkers, [&](Walker& walker, const Step& step, int left) HWY_ATTR {
    Floats& best = bests[walker.index];
    const Mask<float> near = within(upwind.in_reach[1], walker.p);
    float halves_left = float(2 * left);
    for (const Floats3& goal : step) {
      const Floats3 start = walker.p;
      const Mask<float> looks = walker.going & near;
      const Floats share = walker.go_to(goal, upwind.windy), first_fade = halves_left * fade_per_half;
      const Floats last_fade = (halves_left-- - share) * fade_per_half;
      if (none(looks)) continue;
      const Floats3 from = in_cells(source, start), to = in_cells(source, walker.p);
      const Floats nearby = nearest(source, upwind.ceilings.data(), (from + to) * 0.5F);
      const Floats ceiling = zero_unless(looks, nearby * first_fade);
      if (none(ceiling > best)) continue;
      chords.emplace_back() = {from, to, first_fade, last_fade, ceiling, walker.index};
      if (int(halves_left) % kGlanceEvery == 0) best = look_at_end(source, chords.back(), best);
    }
    walker.going = walker.going & (best < halves_left * fade_per_half * upwind.peak) &
                   within(upwind.in_reach[left - 1], walker.p);
  });
  for (const Chord& chord : chords) {
    Floats& best = bests[chord.walker];
    if (none(chord.ceiling > best)) continue;
    best = look_at_end(source, chord, best);
    best = look_in_planes<0>(source, chord, best);
    best = look_in_planes<1>(source, chord, best);
    best = look_in_planes<2>(source, chord, best);
  }
  for (size_t n = 0; n < kVectors; ++n) bests[n].store(values + n * Floats::kCount);
}

void find_ends(const Upwind& upwind, Walkers& walkers, float* values) {
  walk(upwind, walkers, [&](Walker& walker, const Step& step, int) HWY_ATTR {
    for (const Floats3& goal : step) walker.go_to(goal, upwind.windy);
  });
  for (const Walker& walker : walkers) {
    const Corners end(upwind.source, in_cells(upwind.source, walker.p));
    for (int channel = 0; channel < upwind.source.channels; ++channel) {
      end.sample(channel).store(values + size_t(channel) * kBrickCells +
                                size_t(walker.index) * Floats::kCount);
    }
  }
}

void follow_brick(const Upwind& upwind, const BrickPoints& starts, float* values) {
  Walkers walkers;
  for (int n = 0; n < kVectors; ++n) {
    const size_t first = size_t(n) * Floats::kCount;
    const Floats3 p{Floats::load(&starts[0][first]), Floats::load(&starts[1][first]),
                    Floats::load(&starts[2][first])};
    walkers[n] = {p, within(upwind.windy, p), n};
  }
  (upwind.trail ? find_trails : find_ends)(upwind, walkers, values);
}

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

void follow_upwind(const Upwind& upwind, const BrickPoints& starts, float* values) {
  FIELDBAKE_DISPATCH(follow_brick)(upwind, starts, values);
}

}  // namespace fieldbake
#endif
