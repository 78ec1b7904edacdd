#include "formats/limits.h"

#include <fmt/core.h>

#include <atomic>

#include "core/error.h"
#include "core/grid.h"
#include "core/text.h"

namespace fieldbake {
namespace {

std::atomic<double> most_decoding_memory = kInfinity;

}  // namespace

void require_content(std::string_view bytes) {
  if (bytes.empty()) throw bad_input("the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    throw bad_input("this is a Git LFS pointer in place of the file; run 'git lfs pull'");
  }
}

void check_picture_size(int64_t width, int64_t height) {
  if (width < 1 || height < 1) throw bad_input("the picture has no pixels");
  if (std::max(width, height) > kLongestPictureSide) {
    throw bad_input(fmt::format("{} x {} pixels are over the limit of {} a side for a picture", width, height,
                                kLongestPictureSide));
  }
}

void limit_decoding_memory(double bytes) { most_decoding_memory = bytes; }

void check_decoding_memory(double bytes, std::string_view what) {
  if (bytes <= most_decoding_memory) return;
  throw bad_input(
      fmt::format("reading its {} needs about {} of memory, which is over the limit of {} (the machine's, or "
                  "--max-memory)",
                  what, format_bytes(bytes), format_bytes(most_decoding_memory)));
}

void check_picture_memory(int64_t width, int64_t height, size_t pixel_bytes) {
  check_decoding_memory(2 * double(width * height) * double(pixel_bytes),
                        fmt::format("{} x {} pixels", width, height));
}

}  // namespace fieldbake
