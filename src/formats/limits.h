// What readers check before they trust a file, or take memory on the word of its header.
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

/// The memory that decoding one file may take, in this process from now on. At first there is no limit.
void limit_decoding_memory(double bytes);

/// Throws bad_input if `bytes` are over that limit. `what` takes them, such as "16 x 16 x 8 cells".
void check_decoding_memory(double bytes, std::string_view what);

/// The same for a picture, which is held twice for a moment: as its decoder gives it, and as it is kept.
void check_picture_memory(int64_t width, int64_t height, size_t pixel_bytes);

}  // namespace fieldbake
