// Any text is either refused as a range or gives ascending frames; as a path, it takes a frame's number.
#include "scene/frames.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "core/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    fieldbake::with_frame_number(text, 48, text.substr(0, 2));
    const std::vector<int> frames = fieldbake::parse_range(text);
    if (frames.empty() || std::ranges::adjacent_find(frames, std::greater_equal()) != frames.end())
      std::abort();
  } catch (const fieldbake::Error&) {
    return 0;
  }
  return 0;
}
