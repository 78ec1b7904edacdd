// Unpacks the ZIP chunks of a scanline EXR with libdeflate and lanes, where OpenEXR 3.1 would use zlib.
#pragma once

#include <span>
#include <string_view>

namespace fieldbake {

struct ZippedChannel {
  float* values;  ///< room for all the rows, or null if it is not wanted
  bool is_half;   ///< or else float
};

/// Each chunk holds `rows` rows, from the top. Throws bad_input if one is damaged.
void unzip_rows(std::span<const std::string_view> chunks, int rows, int width, int height,
                std::span<const ZippedChannel> channels);

}  // namespace fieldbake
