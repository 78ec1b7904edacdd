#include "scene/load/track_cache.h"

namespace fieldbake {

TrackCache::Entry::Entry(Track whole)
    : track(std::move(whole)), digest(Digest{}.then(track.ease).then(track.repeat)) {
  for (const auto& [time, value] : *track.keys) {
    digest = digest.then(time);
    for (int i = 0; i < value.count; ++i) digest = digest.then(value[i]);
  }
}

TrackCache::EntryPtr TrackCache::find(const Node& node, const NumberForm& form) const {
  const auto found = entries_.find(identity_of(node, form));
  return found == entries_.end() ? nullptr : found->second;
}

void TrackCache::add(const Node& node, const NumberForm& form, EntryPtr entry) {
  entries_.emplace(identity_of(node, form), std::move(entry));
}

TrackCache::Identity TrackCache::identity_of(const Node& node, const NumberForm& form) {
  return {node.find("keys"), node.find("ease"), node.find("repeat"), form.fewest,
          form.most,         form.spreads,      form.color};
}

}  // namespace fieldbake
