// Fills described settings from a tree.
#pragma once

#include "scene/load/track_cache.h"
#include "schema/keys.h"

namespace fieldbake {

class SceneFiles;

/// The frame whose number goes into the paths of sequences.
struct SequenceFrame {
  int number;
  SceneFiles& files;  ///< among which a name that only looks like a sequence's is found
};

/// Reads all that it can, with animated values taken at time 0, and returns every error on the way.
/// Unless the tree `is_whole`, what it lacks is no error.
std::vector<Diagnostic> read_start(const Node& root, const Slot& slot, bool is_whole, SequenceFrame frame,
                                   TrackCache& tracks);

/// The same at any time, for a tree that was sound at the start.
std::vector<Diagnostic> read_settings(const Node& root, const Slot& slot, double time, SequenceFrame frame,
                                      const TrackCache& tracks);

}  // namespace fieldbake
