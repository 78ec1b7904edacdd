#include "pipeline/history.h"

namespace fieldbake {
namespace {

Frame frame_of(const std::shared_ptr<LoadedScene>& loaded, int frame) {
  return {loaded, loaded->scene.start().frames.time_of(frame + 1)};
}

}  // namespace

Digest history_key(const std::shared_ptr<LoadedScene>& loaded, const std::string& bake, int frame) {
  const std::lock_guard lock(loaded->history_mutex);
  std::vector<Digest>& keys = loaded->history_keys[bake];
  while (int(keys.size()) <= frame) {
    Frame next = frame_of(loaded, int(keys.size()));
    const Digest inputs = next.prepare(find(next.snapshot().bakes, bake)->provenance);
    keys.push_back(
        (keys.empty() ? Digest().then(loaded->scene.start().frames.fps) : keys.back()).then(inputs));
  }
  return keys[frame];
}

SceneHistory::SceneHistory(const Frame& present, const PlannedBake& bake, const Frame::Services& services)
    : loaded_(present.shared_scene()),
      name_(bake.name),
      services_{.warn = services.warn, .states = services.states} {
  note_results(present, bake);
  latest_ = present_;
}

void SceneHistory::note_results(const Frame& present, const PlannedBake& bake) {
  for (const BakeRef& ref : bake.settings->provenance.refs) {
    const PlannedBake& upstream = present.bake(ref.bake());
    if (present_.try_emplace(upstream.name, Result{upstream.key, upstream.wanted, upstream.result}).second) {
      note_results(present, upstream);
    }
  }
}

void SceneHistory::visit(int frame, FunctionRef<void(const Bake&, const BakeContext&)> visit) const {
  Frame then = frame_of(loaded_, frame);
  then.visit_plan(*find(then.snapshot().bakes, name_), services_.warn, visit);
}

GridPtr SceneHistory::grid(int frame, const BakeRef& ref) {
  Frame then = frame_of(loaded_, frame);
  then.want(ref);
  for (PlannedBake& bake : then.bakes()) {
    if (bake.wanted.empty()) continue;
    Result& latest = latest_[bake.name];
    const auto serves = [&](const Result& result) {
      return result.key == bake.key && std::ranges::includes(result.parts, bake.wanted);
    };
    if (serves(present_[bake.name])) {
      latest = present_[bake.name];
    } else if (!serves(latest)) {
      Frame::Services services = services_;
      if (latest.baked && bake.plan.resumes) services.earlier = latest.baked->state;
      latest = {bake.key, bake.wanted, std::make_shared<Baked>(then.run(bake, services))};
    }
    bake.result = latest.baked;
  }
  return then.bake(ref.bake()).result->grids.at(ref.part());
}

}  // namespace fieldbake
