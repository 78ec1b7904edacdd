// Numbers in the little-endian bytes of a file.
#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

namespace fieldbake {

static_assert(std::endian::native == std::endian::little, "files are copied to and from memory as they are");

/// The caller has checked that the bytes reach that far.
template <class Number>
Number number_at(std::string_view bytes, size_t offset) {
  Number number;
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

template <class Number>
void set_number_at(std::string& bytes, size_t offset, Number number) {
  std::memcpy(bytes.data() + offset, &number, sizeof number);
}

}  // namespace fieldbake
