// Reads OpenEXR files as any program writes them: every compression, line order, tiling and channel type.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/grid.h"
#include "core/rect.h"
#include "formats/image/chromaticities.h"
#include "formats/memory_limit.h"

namespace fieldbake {

/// One channel's samples, row by row from the top. A subsampled channel is widened to one for each pixel.
struct Channel {
  std::string name;
  Buffer<float> values;
  Buffer<uint32_t> integers;  ///< of a channel stored as integers, since floats round those above 2^24
};

struct ExrPart {
  std::string name;  ///< empty in most files of one part
  Rect data, display;
  std::vector<Channel> channels;             ///< over the data window, sorted by name
  std::map<std::string, std::string> texts;  ///< string attributes
  Chromaticities chromaticities = kRec709;
  float pixel_aspect = 1;
  bool is_cube_map = false;

  double bytes() const { return double(data.pixels() * channels.size() * sizeof(float)); }
  const Channel* find(std::string_view channel) const;
  /// Stores the named channels over any window. A channel or a pixel that the part lacks is 0: compositors
  /// store only what is not black.
  void interleave(const std::vector<std::string>& names, const Rect& window, std::span<float> out) const;
  /// The same, as a picture. Throws bad_input if that is too large.
  Grid interleave(const std::vector<std::string>& names, const Rect& window, const MemoryLimit& memory) const;
};

bool is_exr(std::string_view bytes);

// These throw bad_input if the file is damaged, cut short, deep or too large.

/// Every part, with its channels named but empty.
std::vector<ExrPart> describe_exr(std::string_view bytes);

/// Interleaves some channels of one part over its display window, and holds only a band of rows meanwhile.
void decode_exr_channels(std::string_view bytes, size_t part, const std::vector<std::string>& names,
                         std::span<float> out, const MemoryLimit& memory);

/// The first part, at full size.
ExrPart decode_first_exr_part(std::string_view bytes, const MemoryLimit& memory);

/// Every part, each followed by its mip or rip levels as parts named "NAME level X,Y".
std::vector<ExrPart> decode_exr(std::string_view bytes, const MemoryLimit& memory);

}  // namespace fieldbake
