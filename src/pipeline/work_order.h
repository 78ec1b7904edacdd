// What one frame is to make, worked out and checked before any of it is made.
#pragma once

#include "pipeline/batch.h"
#include "pipeline/frame.h"

namespace fieldbake {

struct PlannedOutput {
  Output settings;
  std::string name;
  std::filesystem::path path;
  std::optional<BakeRef> walls;  ///< that its preview draws
};

struct PlannedPicture {
  Digest key;
  std::vector<Pass> passes;  ///< of all picture outputs together, in order
  /// All three count from the frame's corner, and each holds the next.
  Rect area;     ///< with a margin that sprites take colour from
  Rect scanned;  ///< with the overscan
  Rect shown;    ///< the frame, or the crop

  std::shared_ptr<const Frame> next;  ///< for the `motion` pass

  /// Within one scene, where `scanned` and `shown` follow from the key.
  bool operator==(const PlannedPicture& other) const {
    return key == other.key && passes == other.passes && area == other.area;
  }
};

/// The frames that this run makes of the scene.
std::vector<int> frames_of(const Scene& scene, const BatchOptions& options);

struct WorkOrder {
  Frame frame;
  std::vector<PlannedOutput> outputs;
  std::optional<PlannedPicture> picture;
  /// Beside a crop: the whole frame, with only the passes to which a PNG fits its range.
  std::optional<PlannedPicture> uncropped;
  double bytes = 0;  ///< of memory, estimated
  std::vector<Diagnostic> warnings;
  /// The scene's own too. If there are any, only the paths of the outputs are of use.
  ErrorList errors;

  /// `frame_count` is how many frames this run makes.
  WorkOrder(const std::shared_ptr<LoadedScene>& loaded, int frame_number, size_t frame_count,
            const SceneRequest& request, const BatchOptions& options);
};

/// Throws bad_input, at `location`, if the estimate is over the limit.
void check_memory(double bytes, double most, const SourceLocation& location);

}  // namespace fieldbake
