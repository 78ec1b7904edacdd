// A bake's inputs in the frames that lead up to the present one, which a run may never have asked for.
#pragma once

#include "pipeline/frame.h"

namespace fieldbake {

/// Of a bake's settings and all that they name, in each frame from time 0 to `frame`. Throws bad_input.
Digest history_key(const std::shared_ptr<LoadedScene>& loaded, const std::string& bake, int frame);

class SceneHistory final : public History {
 public:
  /// What the present frame has baked is used wherever another frame needs the same.
  SceneHistory(const Frame& present, const PlannedBake& bake, const Frame::Services& services);

  Digest key(int frame) const override { return history_key(loaded_, name_, frame); }
  void visit(int frame, FunctionRef<void(const Bake&, const BakeContext&)> visit) const override;
  GridPtr grid(int frame, const BakeRef& ref) override;

 private:
  struct Result {
    Digest key;
    PartNames parts;
    std::shared_ptr<Baked> baked;
  };

  void note_results(const Frame& present, const PlannedBake& bake);

  std::shared_ptr<LoadedScene> loaded_;
  std::string name_;
  Frame::Services services_;
  std::map<std::string, Result> present_, latest_;  ///< by the names of the bakes upstream
};

}  // namespace fieldbake
