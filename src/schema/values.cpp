#include "schema/values.h"

#include "core/hermite.h"

namespace fieldbake {
namespace {

using KeyIterator = Ramp<Tuple>::const_iterator;

/// The straight line from one key to the next.
struct Secant {
  Vec3 slope;
  double duration;

  explicit Secant(KeyIterator from) : duration(std::next(from)->first - from->first) {
    slope = (std::next(from)->second.values - from->second.values) / duration;
  }
};

/// The slope of the parabola through a key and its neighbours. Unless the track may overshoot, it is limited
/// as by Fritsch and Carlson, "Monotone Piecewise Cubic Interpolation" (1980).
Vec3 slope_at(const Track& track, KeyIterator key) {
  const auto first = track.keys->begin(), last = std::prev(track.keys->end());
  const bool is_closed = track.repeat && first->second.values == last->second.values;
  if (!is_closed && (key == first || key == last)) return Secant(key == first ? key : std::prev(key)).slope;
  const Secant before(std::prev(key == first ? last : key)), after(key == last ? first : key);
  Vec3 slope = mix(before.slope, after.slope, before.duration / (before.duration + after.duration));
  for (int axis = 0; axis < 3 && !track.may_overshoot; ++axis) {
    const double a = before.slope[axis], b = after.slope[axis], most = 3 * std::min(std::abs(a), std::abs(b));
    slope[axis] = a * b > 0 ? std::clamp(slope[axis], -most, most) : 0;
  }
  return slope;
}

Vec3 on_spline(const Track& track, KeyIterator before, double t) {
  const auto after = std::next(before);
  const Vec3 from = before->second.values, to = after->second.values;
  const double duration = after->first - before->first;
  const Vec3 value =
      hermite(from, slope_at(track, before) * duration, to, slope_at(track, after) * duration, t);
  if (!std::isfinite(dot(value, value))) return mix(from, to, t);  // keys too close for their slopes
  return track.may_overshoot ? value : min(max(value, min(from, to)), max(from, to));
}

}  // namespace

Track Track::constant(const Tuple& value) {
  return {std::make_shared<const Ramp<Tuple>>(Ramp<Tuple>{{0.0, value}})};
}

Tuple Track::at(double time) const {
  const double first = keys->begin()->first, period = keys->rbegin()->first - first;
  if (repeat && period > 0) time -= period * std::floor((time - first) / period);

  const auto after = keys->upper_bound(time);
  if (after == keys->begin()) return after->second;
  const auto before = std::prev(after);
  if (after == keys->end()) return before->second;
  double t = (time - before->first) / (after->first - before->first);
  if (ease == Ease::kSpline) return {on_spline(*this, before, t), before->second.count};
  if (ease == Ease::kSmooth) t = t * t * (3 - 2 * t);
  return {mix(before->second.values, after->second.values, t), before->second.count};
}

void Provenance::include(const Provenance& part) {
  const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  is_broken |= part.is_broken;
  digest = digest.then(part.digest);
  is_animated |= part.is_animated;
  append(refs, part.refs);
  append(files, part.files);
  append(objects, part.objects);
  append(materials, part.materials);
}

}  // namespace fieldbake
