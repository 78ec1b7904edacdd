// Quick zlib streams, for the EXR and PNG writers.
#pragma once

#include <cstdint>
#include <span>

namespace fieldbake {

/// The most room that `deflate_quickly` can need.
size_t deflate_bound(size_t bytes);

/// Returns the size of the stream, or 0 if it does not fit in `room`.
size_t deflate_quickly(std::span<const uint8_t> bytes, std::span<uint8_t> room);

}  // namespace fieldbake
