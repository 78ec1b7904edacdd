// Any bytes are either refused with an Error, or give a grid that can be written and read again unchanged.
#include "formats/volume/grid_format.h"

#include <cstdlib>

#include "core/error.h"

namespace fieldbake {

extern const GridFormat FUZZED_FORMAT;

namespace {

const GridFormat& format = FUZZED_FORMAT;

std::string encoded(const Grid& grid) {
  const GridOptions options;
  const GridHints hints;
  const Orientation unchanged;
  GridOutput output{{grid, unchanged}, options, hints, unchanged};
  std::string bytes;
  format.encode(output, [&](std::string_view more) { bytes += more; });
  return bytes;
}

void try_bytes(std::string_view bytes) {
  if (!bytes.starts_with(format.magic)) return;
  Grid grid;
  try {
    grid = format.decode(bytes, {}).grid;
  } catch (const Error&) {
    return;
  }
  const Grid back = format.decode(encoded(grid), {.dimensions = grid.layout.dimensions}).grid;
  if (back.layout.size != grid.layout.size) std::abort();
  for (size_t i = 0; i < grid.values.size(); ++i) {
    const float value = grid.values[i];
    const float copy =
        back.values[i / grid.layout.channels * back.layout.channels + i % grid.layout.channels];
    if (copy != value && !(std::isnan(copy) && std::isnan(value))) std::abort();
  }
}

}  // namespace
}  // namespace fieldbake

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fieldbake::try_bytes({reinterpret_cast<const char*>(data), size});
  return 0;
}
