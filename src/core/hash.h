// 128-bit content hashes (XXH3), for cache keys and checksums.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace fieldbake {

struct Digest {
  uint64_t low = 0, high = 0;

  /// This digest followed by some bytes. Boundaries count: "ab", "c" differs from "a", "bc".
  Digest then(std::string_view bytes) const;
  Digest then(const Digest& other) const;

  template <class Number>
  std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, Digest> then(Number number) const {
    return then(std::string_view(reinterpret_cast<const char*>(&number), sizeof number));
  }

  std::string hex() const;
  // NOLINTNEXTLINE(modernize-use-nullptr): a false alarm
  friend std::strong_ordering operator<=>(const Digest&, const Digest&) = default;
};

Digest digest_of(std::string_view bytes);

}  // namespace fieldbake
