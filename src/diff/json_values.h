// Compares JSON value by value: layout and the order of keys do not count, and numbers have the limits.
#pragma once

#include "diff/comparison.h"

namespace fieldbake {

struct JsonFile {
  std::string_view bytes;
  SourceLocation location;
};

/// Sets the result's measures and reason. Throws bad_input if a file is not JSON.
void compare_json(const JsonFile& golden, const JsonFile& actual, const CompareLimits& limits,
                  Comparison& result);

}  // namespace fieldbake
