// Compares a file with its golden, and says whether, where and by how much they differ.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "diff/limits.h"
#include "formats/memory_limit.h"

namespace fieldbake {

struct FilePair {
  std::string name;                                     ///< as reports show it
  std::optional<std::filesystem::path> golden, actual;  ///< one may be absent, which is a difference
  CompareLimits limits;
};

/// The sample, or the JSON number, with the largest error.
struct Worst {
  std::vector<int> at;  ///< a pixel or a cell; empty for JSON
  std::string channel;  ///< "part/channel" in a file of several parts; a JSON pointer for JSON
  double golden = 0, actual = 0;
};

struct Measures {
  double max_abs = 0, rmse = 0;     ///< infinite after a NaN, or an infinity that is not shared
  uint64_t failing = 0, total = 0;  ///< pixels, cells or JSON numbers
  std::optional<Worst> worst;
  std::optional<double> flip;
};

/// PNG files; empty where they were not asked for or cannot be made.
struct Illustrations {
  std::string golden, actual, heat;
  std::string caption;  ///< what `golden` and `actual` show
};

struct Comparison {
  std::string name;
  std::string reason;                 ///< how it breaks the rules; empty if it does not
  std::vector<std::string> warnings;  ///< of changes that the rules do not count
  std::optional<Error> error;         ///< a file could not be read or decoded
  std::optional<Measures> measures;   ///< none unless both files have one shape
  Illustrations pictures;
  bool is_outdated = false;  ///< it passes, but the golden is of another revision of the renderer
  std::string update;  ///< "written" or "removed", if that was done to the golden to settle the difference

  std::string test_name;    ///< in JUnit, if `name` has folders that may change from run to run
  bool is_skipped = false;  ///< it is a scene that was not run, because another failed

  bool ok() const { return reason.empty() || !update.empty(); }
};

struct Wanted {
  bool heat = false;      ///< a heat map, even if the file passes
  bool evidence = false;  ///< golden, actual and heat map, if it fails
};

/// Whether files of this name are compared by their values, and not byte for byte.
bool is_decoded(const std::filesystem::path& path);

Comparison compare_files(const FilePair& files, Wanted wanted, const MemoryLimit& memory);

}  // namespace fieldbake
