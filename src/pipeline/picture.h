// A frame's picture, tile by tile: from the cache where it can be, and otherwise rendered.
#pragma once

#include "pipeline/job_context.h"
#include "pipeline/work_order.h"

namespace fieldbake {

/// An estimate of the memory that making and writing it takes.
double picture_bytes(const SceneSnapshot& snapshot, const PlannedPicture& picture);

/// The film, with the channels of all passes.
GridPtr render_picture(const Frame& frame, const PlannedPicture& picture, const JobContext& job);

}  // namespace fieldbake
