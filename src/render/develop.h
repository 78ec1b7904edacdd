// From the film to the bytes of a picture file.
#pragma once

#include "core/file.h"
#include "core/grid.h"
#include "scene/output.h"

namespace fieldbake {

/// Whether the output is a PNG of data that takes its range from its own values.
bool fits_its_range(const Output& output);
/// The range that a PNG of this pass has unless it is given one.
Interval default_range(const Grid& film, Pass pass);

/// Whether the output is a PNG of the colour, and there is no light in it at all.
bool is_black(const Grid& film, const Output& output);

/// Encodes the output's passes as EXR or PNG, and warns if a range cuts data off. Returns the range that a
/// PNG of data was given.
std::optional<Interval> develop(const Grid& film, const Output& output, bool transparent, Sink sink,
                                FunctionRef<void(const std::string&)> warn);

}  // namespace fieldbake
