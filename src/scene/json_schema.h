// The scene's keys as a JSON Schema, with which editors complete and check a file as it is typed.
#pragma once

#include <string>

namespace fieldbake {

/// Draft 7. It knows each key's type and range, but not the rules that span several keys.
std::string scene_schema();

}  // namespace fieldbake
