#include "core/ray_kernel.h"
#include "fog/medium.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "core/ray_kernel.inl"
#include "material/baked_color.inl"
#include "fog/medium.inl"
#include "fog/volume.inl"
#include "fog/profile.inl"
// clang-format on

namespace {

/// Within volumes, the endless fog counts as even over this share of the length in which it falls off.
constexpr float kEvenFog = 0.125F;

/// `lost` is the extinction there, times the transmittance.
HWY_INLINE Spots spots_at(const Leg& leg, Floats distance, const Colors& albedo, Floats lost) {
  const Floats most = largest(albedo);
  return {leg.origin + leg.direction * min(distance - leg.start, leg.room), leg.direction, distance,
          most * lost, albedo * (1 / max(most, 1e-30F))};
}

}  // namespace

void Profile::begin(const Jitter& jitter, const Where& is_blurred) {
  stepping_ = {select(jitter.is_fixed, 2.0F, select(is_blurred, 0.25F, 0.75F)),
               select(is_blurred, 1.0F, 2.0F), select(is_blurred, 0.6F, 0.125F),
               select(jitter.is_fixed, 0.5F, jitter.shift)};
  legs_.clear();
  pieces_.clear();
  first_glows_.clear();
  transmittance_ = 1.0F;
  weight_ = plain_length_ = 0.0F;
  extent_ = {kEndless, -kEndless};
  scattered_ = later_glow_ = Colors::zero();
  has_volumes_ = nowhere();
}

HWY_INLINE Floats Profile::add_piece(Piece piece, Floats depth, Where lanes) {
  depth = zero_unless(lanes, depth);
  piece.opacity = opacity_of(depth);
  piece.transmittance = transmittance_;
  const Floats lost = transmittance_ * piece.opacity,
               weight = zero_unless(lanes, lost * largest(piece.albedo));
  const Where is_thick = depth > 2;
  transmittance_ = any(is_thick) ? select(is_thick, transmittance_ * exp(-depth), transmittance_ - lost)
                                 : transmittance_ - lost;
  const Where counts = weight > 0;
  if (none(counts)) return lost;

  piece.leg = legs_.size() - 1;
  piece.start += legs_.back().start;
  extent_ = {select(counts, min(extent_.first, piece.start), extent_.first),
             select(counts, piece.start + piece.length, extent_.last)};
  piece.start = select(counts, piece.start, kEndless);
  piece.weight_before = select(counts, weight_, kEndless);
  pieces_.push_back(piece);
  weight_ += weight;
  scattered_ += zero_unless(counts, piece.albedo * lost);
  return lost;
}

HWY_INLINE void Profile::add_height_fog(const HeightFogLine& height_fog, Floats from, Floats to,
                                        Where lanes) {
  if (medium_.height_fog.density == 0) return;
  from = max(from, height_fog.clear_stretch());
  lanes = lanes & (from < to);
  if (none(lanes)) return;
  from = zero_unless(lanes, from);
  add_piece({.start = from,
             .length = to - from,
             .sigma = height_fog.extinction(from),
             .slope = height_fog.slope,
             .albedo = Colors::splat(medium_.height_fog.albedo)},
            height_fog.depth(from, to - from), lanes);
}

HWY_INLINE void Profile::march(const HeightFogLine& height_fog, Floats from, Floats to, Floats steps,
                               Where lanes) {
  constexpr float kOpaque = 1e-9F;
  const bool has_height_fog = medium_.height_fog.density > 0;
  const Floats step = (to - from) / steps;
  const Floats longest_stride = has_height_fog ? kEvenFog / max(abs(height_fog.slope), 1e-30F) : kEndless;
  for (Floats done = 0.0F; any(lanes); lanes = lanes & (done < steps) & (transmittance_ > 0)) {
    const Floats start = from + done * step;
    Floats sigma = 0.0F, clear = longest_stride;
    Colors scattering = Colors::zero();
    for (Met* met : inside_) {
      const Volume& volume = *met->crossing.volume;
      const Where own = lanes & met->is_inside;
      const Floats3 p = met->crossing.at(start + stepping_.jitter * step);
      const Floats density = zero_unless(own, density_at(volume, p));
      if (any(own & (density <= 0))) clear = select(own, min(clear, met->crossing.clear_after(p)), clear);
      met->emission = Colors::zero();
      if (none(density > 0)) continue;
      sigma += density;
      scattering += min(tint_at(volume.albedo, p), Colors::all(1.0F)) * density;
      if (volume.glows()) met->emission = min(tint_at(volume.emission, p) * density, Colors::all(kEndless));
    }
    const Where is_filled = sigma > 0;
    const Floats taken = select(is_filled, 1.0F, min(whole_steps(clear / step), steps - done)),
                 length = taken * step;
    done += taken;
    if (!has_height_fog && none(is_filled)) continue;

    has_volumes_ = has_volumes_ | is_filled;
    if (has_height_fog) {
      const Floats height_fog_sigma = height_fog.depth(start, length) / length;
      sigma += height_fog_sigma;
      scattering += Colors::splat(medium_.height_fog.albedo) * height_fog_sigma;
    }
    const Floats inverse = 1 / max(sigma, 1e-37F);
    const Floats lost = add_piece(
        {.start = start, .length = length, .sigma = sigma, .slope = 0.0F, .albedo = scattering * inverse},
        min(sigma * length, kDeepest), lanes);
    for (Met* met : inside_) {
      if (met->crossing.volume->glows())
        met->glow += zero_unless(is_filled, met->emission * (inverse * lost));
    }
    transmittance_ = zero_unless(!(is_filled & (transmittance_ < kOpaque)), transmittance_);
  }
}

HWY_INLINE Floats Profile::add_volumes(const HeightFogLine& height_fog, Floats from, Floats end,
                                       Where lanes) {
  constexpr float kMostFogSteps = 64;
  Floats steps_a_metre = 0.0F;
  inside_.clear();
  for (Met& met : met_) {
    const auto [first, last] = met.crossing.span;
    met.is_inside = lanes & (first <= from) & (last > from);
    end = min(end, select(met.is_inside, last, select(first > from, first, kEndless)));
    steps_a_metre = max(steps_a_metre, zero_unless(met.is_inside, met.steps_a_metre));
    if (any(met.is_inside)) inside_.push_back(&met);
  }
  const Floats for_height_fog = medium_.height_fog.density > 0
                                    ? min(abs(height_fog.slope) * (end - from) / kEvenFog, kMostFogSteps)
                                    : 0.0F;
  march(height_fog, from, end, whole_steps(max(steps_a_metre * (end - from), for_height_fog)), lanes);
  return end;
}

void Profile::add(const Leg& leg, const Where& lanes) {
  const bool is_first = legs_.empty();
  legs_.push_back(leg);
  const Floats length = legs_.back().length = zero_unless(lanes, max(leg.length, 0.0F));
  const HeightFogLine height_fog(medium_.height_fog, leg.origin, leg.direction);
  met_.clear();
  for (const Volume& volume : medium_.volumes) {
    if (Crossing crossing; crossing.find(volume, leg.origin, leg.direction, length, lanes))
      met_.push_back(
          {crossing, crossing.steps_a_metre(stepping_), nowhere(), Colors::zero(), Colors::zero()});
  }

  const auto next_entry = [&](Floats after) HWY_ATTR {
    Floats entry = length;
    for (const Met& met : met_)
      entry =
          min(entry, select(met.crossing.span.last > after, max(met.crossing.span.first, after), kEndless));
    return entry;
  };
  if (is_first) plain_length_ = next_entry(0.0F);
  Floats at = 0.0F;
  for (Where going = length > 0; any(going); going = going & (at < length)) {
    const Floats entry = next_entry(at);
    add_height_fog(height_fog, at, entry, going);
    going = going & (entry < length) & (transmittance_ > 0);
    if (any(going)) at = add_volumes(height_fog, entry, length, going);
  }

  for (const Met& met : met_) {
    if (!met.crossing.volume->glows()) continue;
    if (is_first) first_glows_.push_back({int32_t(met.crossing.volume - medium_.volumes.data()), met.glow});
    if (!is_first) later_glow_ += met.glow;
  }
}

HWY_INLINE Where Profile::find_piece(Floats Piece::*key, Floats value, Where lanes, Piece& piece,
                                     Leg& leg) const {
  piece = pieces_.front();
  leg = legs_[piece.leg];
  if (pieces_.size() == 1) return lanes & (piece.*key <= value);
  Ints index = -1;
  for (size_t i = 0; i < pieces_.size(); ++i)
    index = select_ints(pieces_[i].*key <= value, int32_t(i), index);
  for_each_distinct(index, lanes & below(0, index), [&](int32_t i, Where own) HWY_ATTR {
    const Piece& other = pieces_[i];
    for (Floats Piece::*member : {&Piece::start, &Piece::weight_before, &Piece::length, &Piece::sigma,
                                  &Piece::slope, &Piece::transmittance, &Piece::opacity})
      piece.*member = select(own, other.*member, piece.*member);
    piece.albedo = select(own, other.albedo, piece.albedo);
    if (other.leg == piece.leg) return;
    const Leg& its = legs_[other.leg];
    leg = {select(own, its.origin, leg.origin), select(own, its.direction, leg.direction),
           select(own, its.start, leg.start), leg.length, select(own, its.room, leg.room)};
  });
  return lanes & below(-1, index);
}

void Profile::find_by_weight(const Floats& weight, const Where& lanes, Spots& spots) const {
  Piece piece;
  Leg leg;
  find_piece(&Piece::weight_before, max(weight, 0.0F), lanes, piece, leg);
  const Floats opacity = clamp((weight - piece.weight_before) / (piece.transmittance * largest(piece.albedo)),
                               0.0F, min(piece.opacity, 0.99999994F));
  const Floats depth = opacity * log_ratio(opacity), if_even = depth / piece.sigma;
  const Floats into = medium_.height_fog.falloff == 0 ? if_even : if_even * log_ratio(if_even * piece.slope);
  spots = spots_at(leg, piece.start + clamp(into, 0.0F, piece.length), piece.albedo,
                   max(piece.sigma - piece.slope * depth, 0.0F) * (1 - opacity) * piece.transmittance);
}

void Profile::find_by_distance(const Floats& distance, const Where& lanes, Spots& spots) const {
  Piece piece;
  Leg leg;
  const Where found = find_piece(&Piece::start, distance, lanes, piece, leg);
  const Floats into = zero_unless(found, distance - piece.start), fall = max(piece.slope * into, -80.0F);
  const Floats depth = piece.sigma * into * (medium_.height_fog.falloff == 0 ? 1.0F : mean_decay(fall));
  spots = spots_at(
      leg, distance, piece.albedo,
      zero_unless(found & (into <= piece.length), piece.sigma * exp(-fall - depth) * piece.transmittance));
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
