// A scene file, with its includes merged and its variables replaced, and whose animated values still hold
// their keyframes.
#pragma once

#include "scene/load/assemble.h"
#include "scene/load/track_cache.h"
#include "scene/snapshot.h"

namespace fieldbake {

class Scene {
 public:
  /// Throws bad_input if there is nothing to go on with. Other errors are kept, so that later checks can add
  /// theirs. `files` must outlive this.
  Scene(const std::filesystem::path& path, const Overrides& overrides, SceneFiles& files);

  /// If there are any, its snapshots are fit only for finding more.
  const ErrorList& errors() const { return errors_; }

  /// Throws bad_input if animated values, or those that use `$frame`, are wrong at this time.
  std::shared_ptr<const SceneSnapshot> at(double time) const;

  /// The snapshot at time 0, where `$frame` is the first of its frames. Frames and names are the same in all.
  const SceneSnapshot& start() const { return *start_; }
  const std::vector<int>& frames() const { return frames_; }
  /// The value of `$scene`.
  const std::string& stem() const { return stem_; }

 private:
  std::string stem_;
  SceneFiles& files_;
  bool uses_frame_ = false;  ///< by `$frame`, or in the path of a sequence
  ErrorList errors_;
  NodePtr root_;
  TrackCache tracks_;
  std::shared_ptr<const SceneSnapshot> start_;
  std::vector<int> frames_{1};
};

}  // namespace fieldbake
