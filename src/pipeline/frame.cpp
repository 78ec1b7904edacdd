#include "pipeline/frame.h"

#include <fmt/core.h>

#include "bake/gradient.h"
#include "core/text.h"
#include "pipeline/history.h"
#include "pipeline/staging.h"
#include "render/photons/detector.h"

namespace fieldbake {

LoadedScene::LoadedScene(const std::filesystem::path& path, const Overrides& overrides,
                         std::shared_ptr<InputStore> store)
    : inputs(std::move(store)), scene(path, overrides, inputs) {}

double PlannedBake::bytes() const {
  double total = wanted.empty() ? 0 : plan.working_bytes;
  for (const std::string& part : wanted) {
    if (const auto& layout = plan.parts.at(part).layout) total += double(layout->values()) * sizeof(float);
  }
  return total;
}

template <class Fetch>
auto Frame::kept(const InputPath& file, const Digest& recipe, const Fetch& fetch) const {
  const Digest key = recipe.then(file.path.native());
  const std::scoped_lock lock(kept_mutex_);
  if (!kept_.contains(key)) kept_.emplace(key, fetch());
  return std::static_pointer_cast<typename decltype(fetch())::element_type>(kept_[key]);
}

class Frame::Context final : public BakeContext {
 public:
  /// There is no `bake` while it is being planned.
  Context(const Frame& frame, const PlannedBake* bake, Services services)
      : frame_(frame), bake_(bake), services_(std::move(services)) {}

  double time() const override { return frame_.snapshot().time; }
  double frame_rate() const override { return frame_.loaded_->scene.start().frames.fps; }
  Digest key_of(const Provenance& settings) const override {
    return frame_.key_from(settings, [&](const BakeRef& ref) { return frame_.bake(ref.bake()).key; });
  }
  GridLayout layout(const BakeRef& ref) const override { return frame_.layout(ref); }
  const Grid& grid(const BakeRef& ref) const override { return frame_.grid(ref); }
  const Solid& solid(const ObjectName& name) const override { return *frame_.solids_.at(name.text); }
  bool moves(const ObjectName& name) const override {
    return find(frame_.snapshot().objects, name.text)->provenance.is_animated;
  }
  GridPtr decoded(const InputPath& file, const Digest& settings,
                  FunctionRef<Grid(std::string_view, const MemoryLimit&)> decode) const override {
    const auto fetch = [&] { return frame_.loaded_->inputs.grid(file, settings, decode); };
    return file.is_sequence ? frame_.kept(file, settings, fetch) : fetch();
  }
  std::shared_ptr<const BakeState> earlier_state() const override { return services_.earlier; }
  const StateStore* states() const override { return services_.states; }
  History& history() const override {
    return history_ ? *history_ : history_.emplace(frame_, *bake_, services_);
  }
  Detected detect(const Detector& detector) const override {
    return fieldbake::detect(frame_.snapshot(), frame_, detector, progress());
  }
  void warn(const SourceLocation& location, std::string message) const override {
    services_.warn({location, std::move(message)});
  }
  Progress progress() const override { return services_.progress; }

  void visit_start(FunctionRef<void(const Bake&, const BakeContext&)> visit) const override {
    if (!bake_->start) return visit(*bake_->settings, *this);
    frame_.prepare_start(*bake_, services_.warn);
    const PlannedBake& first = bake_->start->bake(bake_->name);
    visit(*first.settings, Context(*bake_->start, &first, {services_.warn}));
    for (PlannedBake& upstream : bake_->start->bakes_) upstream.result.reset();
  }

 private:
  const Frame& frame_;
  const PlannedBake* bake_;
  Services services_;
  mutable std::optional<SceneHistory> history_;
};

Frame::Frame(std::shared_ptr<LoadedScene> loaded, double time)
    : loaded_(std::move(loaded)), snapshot_(loaded_->scene.at(time)) {
  if (loaded_->scene.errors().empty()) snapshot_ = staged(snapshot_, *this);
  for (const auto& [name, bake] : snapshot_->bakes) untried_[name.text] = &bake;
}

const PlannedBake& Frame::plan(const std::string& name) {
  if (by_name_.contains(name)) return bake(name);
  // Each is tried once, which also ends a cycle.
  const auto untried = untried_.extract(name);
  if (untried.empty() || untried.mapped()->provenance.is_broken) throw already_reported();
  const Bake& settings = *untried.mapped();
  Digest key = prepare(settings.provenance);
  if (settings.type->sees_light()) {
    if (!loaded_->scene.errors().empty()) throw already_reported();
    ErrorList errors;
    key = key.then(key_of(snapshot_->light_provenance()));
    check_world(snapshot_->as_light_meets_it(), *this, errors);
    errors.raise();
  }
  try {
    const auto warn = [&](const Diagnostic& warning) { warnings_.push_back(warning); };
    BakePlan plan = settings.type->plan(settings, Context(*this, nullptr, {warn}));
    plan_gradients(plan);
    if (settings.type->sees_light()) plan.working_bytes += photon_bytes(*snapshot_, true);
    if (plan.reads_time) key = key.then(snapshot_->time);
    if (plan.history > 0) key = key.then(history_key(loaded_, name, plan.history - 1));
    PlannedBake planned{name, &settings, std::move(plan), key};
    if (planned.plan.reads_start && snapshot_->time != 0) {
      planned.start = std::make_shared<Frame>(loaded_, 0);
      const PlannedBake& first = planned.start->plan(name);
      if (first.key != key) planned.key = key.then(first.key);
      for (const BakeRef& ref : first.settings->provenance.refs) planned.start->want(ref);
      for (const PlannedBake& upstream : planned.start->bakes_) {
        if (upstream.name != name && upstream.key != bake(upstream.name).key)
          planned.plan.working_bytes += upstream.bytes();
      }
    }
    return *(by_name_[name] = &bakes_.emplace_back(std::move(planned)));
  } catch (const Error& error) {
    throw error.at(settings.provenance.location);
  }
}

Digest Frame::key_of(const Provenance& provenance) {
  return key_from(provenance, [&](const BakeRef& ref) {
    const Digest key = plan(ref.bake()).key;
    layout(ref);
    return key;
  });
}

Digest Frame::prepare(const Provenance& provenance) {
  const Digest key = key_of(provenance);
  for (const ObjectName& object : provenance.objects) {
    std::unique_ptr<const Solid>& solid = solids_[object.text];
    if (!solid) solid = make_solid(*find(snapshot_->objects, object.text), *this);
  }
  return key;
}

void Frame::visit_plan(const Bake& settings, Warn warn,
                       FunctionRef<void(const Bake&, const BakeContext&)> visit) {
  prepare(settings.provenance);
  visit(settings, Context(*this, nullptr, {warn}));
}

Digest Frame::key_from(const Provenance& provenance, FunctionRef<Digest(const BakeRef&)> key_of_ref) const {
  Digest key = provenance.digest;
  for (const InputPath& file : provenance.files) key = key.then(loaded_->inputs.digest(file));
  for (const ObjectName& name : provenance.objects) {
    // A bake sees an object's shape and place, and not its material, which may well use that bake.
    const ObjectSettings* object = find(snapshot_->objects, name.text);
    if (!object || object->provenance.is_broken) throw already_reported();
    key = key.then(object->form_digest());
    if (const auto* mesh = std::get_if<MeshShape>(&object->shape))
      key = key.then(loaded_->inputs.digest(mesh->path));
  }
  for (const BakeRef& ref : provenance.refs) key = key.then(key_of_ref(ref));
  return key;
}

const PartPlan& Frame::want(const BakeRef& ref) {
  plan(ref.bake());
  const PartPlan& wanted = part(ref);
  PlannedBake& planned = *by_name_.at(ref.bake());
  if (planned.wanted.insert(ref.part()).second && planned.wanted.size() == 1) {
    for (const BakeRef& upstream : planned.settings->provenance.refs) want(upstream);
  }
  if (wanted.gradient_of) planned.wanted.insert(*wanted.gradient_of);
  return wanted;
}

const PlannedBake& Frame::bake(const std::string& name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) throw already_reported();
  return *found->second;
}

const PartPlan& Frame::part(const BakeRef& ref) const {
  const auto& parts = bake(ref.bake()).plan.parts;
  if (const auto found = parts.find(ref.part()); found != parts.end()) return found->second;
  std::vector<std::string> refs;
  refs.reserve(parts.size());
  for (const auto& entry : parts) refs.push_back(ref.bake() + (entry.first.empty() ? "" : ".") + entry.first);
  const std::string hint = ref.part().empty() ? "" : did_you_mean(ref.text, refs);
  throw bad_input(ref.location, fmt::format("'{}' is not a part of the bake '{}'{}", ref.text, ref.bake(),
                                            hint.empty() ? "; it has " + join(refs) : hint));
}

Baked Frame::run(const PlannedBake& bake, const Services& services) const {
  try {
    Baked baked = bake.settings->type->run(*bake.settings, bake.wanted, Context(*this, &bake, services));
    bake_gradients(bake.plan, bake.wanted, baked);
    return baked;
  } catch (...) {
    throw current_error().at(bake.settings->provenance.location);
  }
}

void Frame::prepare_start(const PlannedBake& later, Warn warn) const {
  for (PlannedBake& upstream : later.start->bakes_) {
    if (upstream.wanted.empty()) continue;
    const PlannedBake& ours = bake(upstream.name);
    upstream.result =
        ours.key == upstream.key ? ours.result : std::make_shared<Baked>(later.start->run(upstream, {warn}));
  }
}

GridLayout Frame::layout(const BakeRef& ref) const {
  if (const std::optional<GridLayout>& layout = part(ref).layout) return *layout;
  throw bad_input(ref.location, fmt::format("'{}' is a report for a .json file, not a grid", ref.text));
}

const Grid& Frame::grid(const BakeRef& ref) const { return *bake(ref.bake()).result->grids.at(ref.part()); }

std::shared_ptr<const Image> Frame::image(const InputPath& file) const {
  return kept(file, digest_of("image"), [&] { return loaded_->inputs.image(file); });
}

std::shared_ptr<const SkyMap> Frame::sky(const InputPath& file) const { return loaded_->inputs.sky(file); }

const ModelFile& Frame::model(const InputPath& file) const {
  return *kept(file, digest_of("model"), [&] { return loaded_->inputs.model(file); });
}

const Mesh* Frame::mesh(const InputPath& file, const Prototype& prototype) const {
  return kept(file, prototype.digest(), [&] { return loaded_->inputs.mesh(file, prototype); }).get();
}

}  // namespace fieldbake
