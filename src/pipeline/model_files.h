// Reads a model and the files that it pulls in, and keeps account of them.
#pragma once

#include <set>

#include "core/error.h"
#include "pipeline/input_store.h"

namespace fieldbake {

struct ModelFiles {
  Digest digest;  ///< of all that was read, in order
  std::set<std::filesystem::path> found;
  /// Not those that were then found in another folder.
  std::set<std::filesystem::path> missing;
  /// A decoder may go on without a part, but must not without one that changed under it.
  std::optional<Error> failure;

  /// Takes a name in any letter case, as Windows does. Throws Error.
  std::string read_part(const std::filesystem::path& part, InputStore& store);
};

}  // namespace fieldbake
