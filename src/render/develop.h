// From the film to the bytes of a picture file.
#pragma once

#include "core/file.h"
#include "core/grid.h"
#include "scene/output.h"

namespace fieldbake {

/// Encodes the output's passes as EXR or PNG. Returns the range that a PNG of data was given.
std::optional<Interval> develop(const Grid& film, const Output& output, bool transparent, Sink sink);

}  // namespace fieldbake
