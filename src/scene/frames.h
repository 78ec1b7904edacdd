// Frame ranges, and the frame numbers in file names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fieldbake {

class Keys;

/// The numbers in `1-48`, `1-47x2` or `3,7`: ascending, each once. Throws bad_input.
std::vector<int> parse_range(std::string_view text);

struct FrameSettings {
  std::string range = "1";
  double fps = 24;

  double time_of(int frame) const { return (frame - 1) / fps; }
  int frame_at(double time) const;
  void describe(Keys& keys);
};

/// Puts the frame in place of each `####` or `%04d`, except within `literal`, which stays as it is.
std::string with_frame_number(std::string_view path, int frame, std::string_view literal = {});

}  // namespace fieldbake
