// The scene's keys as Markdown tables, for the reference page.
#pragma once

#include <string>

namespace fieldbake {

/// A section for each mapping, named by its path, and one for the passes. Shared keys are shown once.
std::string scene_reference();

}  // namespace fieldbake
