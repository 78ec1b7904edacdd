#include "bake/states.h"

namespace fieldbake {

size_t StateArrays::bytes() const {
  size_t total = 0;
  for (const std::span<std::byte> array : arrays_) total += array.size();
  return total;
}

bool StateArrays::load(Digest key, const BakeContext& context) const {
  const std::optional<std::string> stored = context.states() ? context.states()->load(key) : std::nullopt;
  if (!stored || stored->size() != bytes()) return false;
  std::span rest = std::as_bytes(std::span(*stored));
  for (const std::span<std::byte> array : arrays_) {
    std::ranges::copy(rest.first(array.size()), array.begin());
    rest = rest.subspan(array.size());
  }
  return true;
}

void StateArrays::store(Digest key, const BakeContext& context) const {
  if (!context.states()) return;
  std::string joined;
  joined.reserve(bytes());
  for (const std::span<std::byte> array : arrays_) joined += bytes_of(array);
  context.states()->store(key, joined);
}

Digest key_of(const GridLayout& layout) {
  const Digest cells = digest_of(bytes_of(layout.size)).then(bytes_of(std::array{layout.bounds}));
  return cells.then(layout.dimensions).then(layout.plane).then(layout.tiles);
}

}  // namespace fieldbake
