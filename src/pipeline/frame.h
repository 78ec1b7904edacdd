// One scene at one time: which bakes it needs, their keys, and in the end their results.
#pragma once

#include <deque>

#include "bake/bake.h"
#include "pipeline/inputs.h"
#include "scene/scene.h"

namespace fieldbake {

struct LoadedScene {
  Inputs inputs;
  Scene scene;
  /// What `history_key` has found so far: for each bake, by frame. One history may lead to another.
  std::map<std::string, std::vector<Digest>> history_keys;
  std::recursive_mutex history_mutex;

  /// Throws bad_input as Scene does, so there may still be errors in `scene`.
  LoadedScene(const std::filesystem::path& path, const Overrides& overrides,
              std::shared_ptr<InputStore> store = std::make_shared<InputStore>());
};

class Frame;

/// A bake that a frame has planned.
struct PlannedBake {
  std::string name;
  const Bake* settings;
  BakePlan plan;
  Digest key;                     ///< of all that its values depend on
  PartNames wanted;               ///< none if nothing needs it
  std::shared_ptr<Baked> result;  ///< filled in when it has run; equal bakes of other frames share it
  std::shared_ptr<Frame> start;   ///< at time 0, for this bake alone, if it `reads_start` at another time

  double bytes() const;
};

/// Planning is for one thread. After it, any number may use the const members.
class Frame final : public Assets {
 public:
  using Warn = FunctionRef<void(const Diagnostic&)>;

  /// What a running bake has besides the scene.
  struct Services {
    Warn warn;
    std::shared_ptr<const BakeState> earlier;
    Progress progress;
    const StateStore* states = nullptr;
  };

  /// Throws bad_input.
  Frame(std::shared_ptr<LoadedScene> loaded, double time);

  const SceneSnapshot& snapshot() const { return *snapshot_; }
  LoadedScene& loaded() const { return *loaded_; }
  const std::shared_ptr<LoadedScene>& shared_scene() const { return loaded_; }

  /// Checks a bake and those that it refers to. Throws bad_input.
  const PlannedBake& plan(const std::string& name);
  /// Plans the part, and marks it and all that it depends on as wanted. Throws bad_input.
  const PartPlan& want(const BakeRef& ref);
  /// Of some settings, with the files, objects and bakes that they name. Throws bad_input.
  Digest key_of(const Provenance& provenance);
  /// The same for a bake's settings, whose objects it also makes ready.
  Digest prepare(const Provenance& provenance);
  /// Shows a bake with the context that it would be planned in. Throws bad_input.
  void visit_plan(const Bake& settings, Warn warn, FunctionRef<void(const Bake&, const BakeContext&)> visit);

  /// Each comes after those that it refers to.
  std::deque<PlannedBake>& bakes() { return bakes_; }
  const std::deque<PlannedBake>& bakes() const { return bakes_; }
  const PlannedBake& bake(const std::string& name) const;
  const PartPlan& part(const BakeRef& ref) const;
  const std::vector<Diagnostic>& warnings() const { return warnings_; }

  /// Computes a bake, once those that it refers to have their results.
  Baked run(const PlannedBake& bake, const Services& services) const;

  GridLayout layout(const BakeRef& ref) const override;
  const Grid& grid(const BakeRef& ref) const override;
  std::shared_ptr<const Image> image(const InputPath& file) const override;
  std::shared_ptr<const SkyMap> sky(const InputPath& file) const override;
  const ModelFile& model(const InputPath& file) const override;
  const Mesh* mesh(const InputPath& file, const Prototype& prototype) const override;

 private:
  class Context;

  /// As `key_of`, with the key of each bake from `key_of_ref`.
  Digest key_from(const Provenance& provenance, FunctionRef<Digest(const BakeRef&)> key_of_ref) const;
  /// Gives `later.start` the results that the bake refers to, computing only those that differ from ours.
  void prepare_start(const PlannedBake& later, Warn warn) const;
  /// What `fetch` gives for that file and recipe, kept for as long as this frame lives, since a later frame
  /// may take its place among the scene's inputs.
  template <class Fetch>
  auto kept(const InputPath& file, const Digest& recipe, const Fetch& fetch) const;

  std::shared_ptr<LoadedScene> loaded_;
  mutable std::mutex kept_mutex_;
  mutable std::map<Digest, std::shared_ptr<const void>> kept_;
  std::shared_ptr<const SceneSnapshot> snapshot_;
  std::map<std::string_view, const Bake*> untried_;
  std::deque<PlannedBake> bakes_;
  std::map<std::string, PlannedBake*> by_name_;
  std::map<std::string, std::unique_ptr<const Solid>> solids_;  ///< of the objects that bakes name
  std::vector<Diagnostic> warnings_;
};

}  // namespace fieldbake
