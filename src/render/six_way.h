// Six-way light maps, from which an engine lights a sprite of smoke as though it had depth.
#pragma once

#include "core/grid.h"
#include "core/progress.h"
#include "core/rect.h"
#include "scene/snapshot.h"

namespace fieldbake {

/// Each map is a picture of the volumes alone, in grey, under a red, a green and a blue sun.
class SixWay {
 public:
  /// The assets must outlive this.
  SixWay(const SceneSnapshot& scene, const Assets& assets);
  ~SixWay();

  /// The four channels of one of the two passes.
  Grid render(Pass pass, Rect pixels, Progress progress) const;

 private:
  struct Stage;

  std::unique_ptr<const Stage> positive_, negative_;
  std::unique_ptr<const Stage> glow_;  ///< null if nothing glows
};

}  // namespace fieldbake
