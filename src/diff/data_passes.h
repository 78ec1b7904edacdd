// Passes that hold no noise, such as depth and normals, as two revisions of the renderer may round them.
#pragma once

#include "formats/image/exr_reader.h"

namespace fieldbake {

/// A sample may be off by abs + rel x |golden|.
struct DataSlack {
  double abs = 0, rel = 0;
};

/// Nothing for a channel of light. `tolerance` is the tracer's.
std::optional<DataSlack> slack_of_channel(const ExrPart& part, const Channel& channel, double tolerance);
/// Of the codes of a PNG of data, from 0 to 1.
DataSlack slack_of_png(std::string_view pass);

/// Where the channel is off by more than its slack; empty if it is not. A few pixels on edges may be, since
/// there the last bit decides what a ray meets.
std::string find_change_in_data(const Rect& window, const Channel& golden, const Channel& actual,
                                const DataSlack& slack);

}  // namespace fieldbake
