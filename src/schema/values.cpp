#include "schema/values.h"

namespace fieldbake {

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
  if (ease == Ease::kSmooth) t = t * t * (3 - 2 * t);
  return {mix(before->second.values, after->second.values, t), before->second.count};
}

void Provenance::include(const Provenance& part) {
  const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  is_broken |= part.is_broken;
  digest = digest.then(part.digest);
  is_keyed |= part.is_keyed;
  append(refs, part.refs);
  append(files, part.files);
  append(objects, part.objects);
  append(materials, part.materials);
}

}  // namespace fieldbake
