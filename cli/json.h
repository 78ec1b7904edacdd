// The documents that --json prints.
#pragma once

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/vec.h"

namespace fieldbake {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as in some file names, become U+FFFD.
void print_json(const Json& document);

/// A list of {file, line, column, message}.
Json json_of(const Error& error);
Json json_of(Vec3 vector);

}  // namespace fieldbake
