#include "formats/memory_limit.h"

#include <fmt/core.h>

#include "core/text.h"

namespace fieldbake {

void MemoryLimit::check(double bytes, std::string_view what) const {
  if (held + bytes <= most) return;
  throw OverMemoryLimit(bad_input(
      fmt::format("reading its {} needs about {} of memory{}, which is over the limit of {} (the machine's, "
                  "or --max-memory)",
                  what, format_bytes(bytes),
                  bytes > most ? "" : fmt::format(" beside the {} already read", format_bytes(held)),
                  format_bytes(most))));
}

void MemoryLimit::check_picture(int64_t width, int64_t height, size_t pixel_bytes) const {
  check(double(width * height) * double(pixel_bytes), fmt::format("{} x {} pixels", width, height));
}

}  // namespace fieldbake
