// Reads the bytes of a file in order, and never past their end.
#pragma once

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "formats/bytes.h"

namespace fieldbake {

struct Cursor {
  std::string_view rest;
  const char* cut_short;  ///< the message of the bad_input thrown at the end

  std::string_view take(size_t count) {
    if (count > rest.size()) throw bad_input(cut_short);
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  }
  /// Takes `end` too, but leaves it out.
  std::string_view take_until(char end) {
    const size_t count = std::min(rest.find(end), rest.size());
    return take(count + 1).substr(0, count);
  }
  /// As many bytes as the uint32 before them says.
  std::string_view take_counted() { return take(number<uint32_t>()); }

  template <class Number>
  Number number() {
    return number_at<Number>(take(sizeof(Number)), 0);
  }
};

}  // namespace fieldbake
