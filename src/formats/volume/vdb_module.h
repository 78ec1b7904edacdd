// The boundary of the module that links OpenVDB. Loading that library takes longer than most bakes, so it
// is a shared object that is opened on first use. It calls nothing in the program but these callbacks.
#pragma once

#include "core/file.h"
#include "core/grid.h"

namespace fieldbake {

/// Both functions throw std::exception with the cause.
struct VdbModule {
  /// Stores the rows `begin` to `end`, counted through y and then z.
  using ReadRows = FunctionRef<void(size_t begin, size_t end, float* out)>;
  /// Gives room for the values of a grid, or throws if that is too large.
  using Allocate = FunctionRef<float*(Vec3 counts, int channels, const Box& bounds)>;

  /// `layout` has one channel or three. The file's first call to `sink` holds all of its header.
  void (*write)(const GridLayout& layout, const std::string& name, bool as_halves, ReadRows read_rows,
                Sink sink);
  /// Reads the box around the active voxels of the named grid; an empty name is for a file with only one.
  void (*read)(std::string_view bytes, const std::string& name, Allocate allocate);
};

inline constexpr const char* kVdbModuleFile = "fieldbake_vdb.so";
inline constexpr const char* kVdbModuleSymbol = "fieldbake_vdb_module";

}  // namespace fieldbake
