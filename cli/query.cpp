#include "query.h"

#include "batch_report.h"
#include "pipeline/baking.h"
#include "pipeline/preflight.h"
#include "scene/load/names.h"

namespace fieldbake {

Query::Query(const SceneOptions& options, const std::string& scene) : options_(options.batch({scene})) {
  const std::vector<SceneRequest> requests = options.requests({scene});
  if (requests.size() > 1) throw bad_input("this command takes one scene");
  if (options_.frames && options_.frames->size() > 1)
    throw bad_input("this command takes one frame in --frames");
  request_ = requests.front();
  const auto loaded = load_scene(request_, options_, std::make_shared<InputStore>(options_.most_memory));
  loaded->scene.errors().raise();
  const int frame = options_.frames.value_or(loaded->scene.frames()).front();
  frame_ = std::make_shared<Frame>(loaded, loaded->scene.start().frames.time_of(frame));
}

void Query::bake(const std::vector<BakeRef>& refs) {
  if (const auto errors = check_refs(refs, frame_->snapshot()); !errors.empty())
    throw Error(Fault::kInput, errors);
  for (const BakeRef& ref : refs) frame_->want(ref);
  ConsoleObserver observer;
  bake_now(frame_, request_, options_, observer);
}

void Query::bake_for_fields(const std::vector<BakeRef>& besides) {
  Provenance all{.refs = besides};
  for (const auto& field : frame_->snapshot().fields) all.include(field.value.provenance);
  bake(all.refs);
}

}  // namespace fieldbake
