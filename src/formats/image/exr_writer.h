// Writes scanline OpenEXR files.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/file.h"
#include "core/rect.h"
#include "formats/image/chromaticities.h"
#include "formats/options.h"

namespace fieldbake {

/// Pixel (x, y) is `first[(y * width + x) * stride]`; a stride of 0 makes a constant channel.
struct ExrChannel {
  std::string name;
  const float* first;
  size_t stride;
  Precision precision;
};

/// Where an EXR's pixels lie, and what their colours mean.
struct ExrFraming {
  std::optional<Rect> display;  ///< from the first pixel that is stored; by default, all of them
  std::optional<Chromaticities> chromaticities;
};

/// The channels may come in any order. `texts` are stored as string attributes.
/// It takes up to three times the memory of the samples as they are stored.
void encode_exr(int width, int height, std::vector<ExrChannel> channels, Compression compression, Sink sink,
                std::map<std::string, std::string> texts = {}, ExrFraming framing = {});

}  // namespace fieldbake
