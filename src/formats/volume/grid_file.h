// Grids to and from the bytes of every grid format. An `extension` is in lower case, with its dot. Errors
// carry no place: callers add it.
#pragma once

#include "core/file.h"
#include "core/grid.h"
#include "core/progress.h"
#include "formats/memory_limit.h"
#include "formats/options.h"

namespace fieldbake {

/// Those that can be written.
std::vector<std::string> grid_extensions();

/// Before any work: throws bad_input if the format cannot hold this grid with these options. Returns
/// warnings.
std::vector<std::string> check_grid_output(std::string_view extension, const GridLayout& layout,
                                           const GridOptions& options);

/// What a grid stands for, as far as that changes its picture.
struct GridHints {
  bool is_opacity = false;      ///< within 0..1, and a PNG holds it as the alpha of black
  const Grid* walls = nullptr;  ///< 1 in the cells that a preview draws as walls
};

/// Warns of values that the file, or the engine that it is for, cannot hold. Returns the range that a PNG was
/// given, for the caller to print.
std::optional<Interval> encode_grid(std::string_view extension, const Grid& grid, const GridOptions& options,
                                    const GridHints& hints, Sink sink,
                                    FunctionRef<void(const std::string&)> warn, Progress progress = {});

struct NamedGrid {
  std::string name;
  GridPtr grid;
};

/// Several grids in one file, of a format that can hold them.
void encode_grids(std::string_view extension, std::span<const NamedGrid> grids, const GridOptions& options,
                  Sink sink, FunctionRef<void(const std::string&)> warn, Progress progress);

/// What a .vdb says about each of its grids.
struct GridLabel {
  std::string name;          ///< with an index, as in "density[1]", if the file has several of that name
  std::string grid_class;    ///< OpenVDB's word for it; empty if it has none
  bool records_box = false;  ///< as fieldbake writes it; if not, its size is that of its active voxels
};

/// A grid just as its file has it. Only a picture's channels have names.
struct StoredGrid {
  Grid grid;
  bool has_bounds = false;        ///< if not, its cells are of unit size
  bool pads_depth = false;        ///< the format has no 2D form, so a grid one cell deep may be 2D
  bool pads_vector = false;       ///< the format has no two-channel form, so a third of zeros may be filling
  std::optional<Interval> range;  ///< that a PNG records; its values still run from 0 to 1
  std::optional<GridLabel> label;
  std::vector<std::string> warnings;  ///< of what the file holds that was left out
};

/// What a user may say about a file that does not say it itself.
struct GridQuery {
  std::optional<int> dimensions;
  std::optional<std::string> name;  ///< of one of the grids in a .vdb
  bool whole_frame = false;         ///< of an EXR: its display window, in place of the part that is stored
  bool color_only = false;          ///< of a picture with other passes too
  MemoryLimit memory;
};

/// Also reads .jpg and .hdr pictures. Throws bad_input, with the cause, for a damaged or mislabelled file.
StoredGrid decode_stored_grid(std::string_view extension, std::string_view bytes,
                              const GridQuery& query = {});

/// The same, but without a name in the query it gives every grid of the file.
std::vector<StoredGrid> decode_stored_grids(std::string_view extension, std::string_view bytes,
                                            const GridQuery& query = {});

/// Those of the engine that the format is for.
Axes default_axes(std::string_view extension);

}  // namespace fieldbake
