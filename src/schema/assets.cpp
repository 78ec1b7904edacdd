#include "schema/assets.h"

#include <fmt/core.h>

namespace fieldbake {

void require_volume(const BakeRef& ref, const Assets& assets) {
  const GridLayout layout = assets.layout(ref);
  if (layout.dimensions == 3 && layout.channels == 1) return;
  throw bad_input(ref.location, fmt::format("this needs a 3D bake with one channel, but '{}' is {}D with {}",
                                            ref.text, layout.dimensions, layout.channels));
}

}  // namespace fieldbake
