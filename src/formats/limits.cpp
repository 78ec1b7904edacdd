#include "formats/limits.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/grid.h"

namespace fieldbake {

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

}  // namespace fieldbake
