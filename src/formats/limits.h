// What readers check before they trust a file.
#pragma once

#include <cstdint>
#include <string_view>

namespace fieldbake {

/// Deflate packs at most this many bytes into one: a match of 258 in two bits.
inline constexpr double kMostDeflation = 1032;

/// Throws bad_input if the file is empty, or only stands in for one that Git LFS has not fetched.
void require_content(std::string_view bytes);

/// Throws bad_input unless a picture may have this size.
void check_picture_size(int64_t width, int64_t height);

}  // namespace fieldbake
