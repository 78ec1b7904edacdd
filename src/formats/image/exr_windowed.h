// Writes the EXR files whose windows differ, which TinyEXR cannot.
#pragma once

#include <span>

#include "core/buffer.h"
#include "formats/image/exr_writer.h"

namespace fieldbake {

/// A channel's samples side by side, in its precision.
struct ExrPlane {
  const ExrChannel* channel;
  Buffer<uint8_t> samples;
};

/// The framing must have a `display`.
void encode_windowed_exr(int width, int height, std::span<const ExrPlane> planes, Compression compression,
                         Sink sink, const std::map<std::string, std::string>& texts,
                         const ExrFraming& framing);

}  // namespace fieldbake
