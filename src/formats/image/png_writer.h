// Writes PNG files of 8 or 16 bits.
#pragma once

#include <map>
#include <string>

#include "core/file.h"
#include "formats/image/image.h"
#include "formats/options.h"

namespace fieldbake {

/// The image holds integers. A `range` and the `texts` are recorded in the file.
void encode_png(const Image& image, Sink sink, std::optional<Interval> range = {},
                std::map<std::string, std::string> texts = {});

}  // namespace fieldbake
