// Reads OpenEXR files as any program writes them: every compression, line order, tiling and channel type.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/grid.h"

namespace fieldbake {

/// A rectangle of pixels, by its top left one.
struct Window {
  int x = 0, y = 0, width = 0, height = 0;

  size_t pixels() const { return size_t(width) * height; }
  bool operator==(const Window&) const = default;
};

/// One channel's samples, row by row from the top. A subsampled channel is widened to one for each pixel.
struct Channel {
  std::string name;
  Buffer<float> values;
  Buffer<uint32_t> integers;  ///< of a channel stored as integers, since floats round those above 2^24
};

struct ExrPart {
  std::string name;  ///< empty in most files of one part
  Window data, display;
  std::vector<Channel> channels;             ///< over the data window, sorted by name
  std::map<std::string, std::string> texts;  ///< string attributes

  const Channel* find(std::string_view channel) const;
  /// Stores the named channels over any window. A channel or a pixel that the part lacks is 0: compositors
  /// store only what is not black.
  void interleave(const std::vector<std::string>& names, const Window& window, std::span<float> out) const;
  /// The same, as a picture. Throws bad_input if that is too large.
  Grid interleave(const std::vector<std::string>& names, const Window& window) const;
};

bool is_exr(std::string_view bytes);

/// The first part, at full size. Throws bad_input if it is damaged, cut short, deep or too large.
ExrPart decode_first_exr_part(std::string_view bytes);

/// Every part, each followed by its mip or rip levels as parts named "NAME level X,Y".
std::vector<ExrPart> decode_exr(std::string_view bytes);

}  // namespace fieldbake
