// From a file's grid to a bake's: undoes whatever writing it did.
#pragma once

#include "formats/volume/grid_file.h"

namespace fieldbake {

/// All of it in our own axes.
struct GridImport {
  std::optional<Axes> axes;  ///< by default, those of the engine that the format is for
  bool flip_y = false;
  std::optional<int> dimensions;           ///< where the file leaves them open
  std::optional<std::array<int, 3>> size;  ///< of the volume in an atlas; any other file must agree with it
  std::optional<int> columns;
  std::optional<Box> bounds;          ///< in place of the file's
  std::optional<Interval> range;      ///< what 0 and 1 in the file stand for
  std::optional<std::string> name;    ///< of one of the grids in a .vdb
  std::vector<std::string> channels;  ///< by default all that are not filling
  MemoryLimit memory;
};

/// A grid of one to four channels, all finite. Throws bad_input, with the cause, if the file has none such.
Grid import_grid(std::string_view extension, std::string_view bytes, const GridImport& import,
                 FunctionRef<void(const std::string&)> warn);

}  // namespace fieldbake
