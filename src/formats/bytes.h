// Numbers in the bytes of a file: little-endian, unless the name says otherwise.
#pragma once

#include <bit>
#include <cstdint>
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

/// Of `count` bytes, or of as many as there are from `offset` on.
inline uint32_t big_endian_at(std::string_view bytes, size_t offset, size_t count) {
  uint32_t number = 0;
  for (const char byte : bytes.substr(offset, count)) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

}  // namespace fieldbake
