// The memory that decoding a file may take, which is checked on the word of its header.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/error.h"
#include "core/vec.h"

namespace fieldbake {

/// A bad_input that is no fault of the file, so that leaving the file out would be no cure.
struct OverMemoryLimit : Error {
  explicit OverMemoryLimit(const Error& error) : Error(error) {}
};

struct MemoryLimit {
  double most = kInfinity;  ///< bytes
  double held = 0;          ///< of those, by what was read before

  MemoryLimit beside(double bytes) const { return {most, held + bytes}; }
  /// Throws OverMemoryLimit unless there is room for `bytes`. `what` takes them, such as "16 x 16 x 8 cells".
  void check(double bytes, std::string_view what) const;
  void check_picture(int64_t width, int64_t height, size_t pixel_bytes) const;
};

}  // namespace fieldbake
