#include "core/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>

namespace fieldbake {

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

Digest Digest::then(std::string_view bytes) const { return then(digest_of(bytes)); }

Digest Digest::then(const Digest& other) const {
  const std::array words{low, high, other.low, other.high};
  return digest_of({reinterpret_cast<const char*>(words.data()), sizeof words});
}

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

}  // namespace fieldbake
