// A block of pixels.
#pragma once

#include <algorithm>

namespace fieldbake {

/// From the top left.
struct Rect {
  int x = 0, y = 0, width = 0, height = 0;

  size_t pixels() const { return size_t(width) * height; }
  bool operator==(const Rect&) const = default;
};

constexpr Rect grown(const Rect& r, int margin) {
  return {r.x - margin, r.y - margin, r.width + 2 * margin, r.height + 2 * margin};
}

/// `r`, counted from the corner of `origin`.
constexpr Rect relative_to(const Rect& origin, const Rect& r) {
  return {r.x - origin.x, r.y - origin.y, r.width, r.height};
}

constexpr Rect overlap(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x), y = std::max(a.y, b.y);
  return {x, y, std::min(a.x + a.width, b.x + b.width) - x, std::min(a.y + a.height, b.y + b.height) - y};
}

}  // namespace fieldbake
