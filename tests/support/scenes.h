// Scenes from YAML text, for tests that call the library.
#pragma once

#include "pipeline/frame.h"

namespace fieldbake {

/// The scene at `time`, with the bakes that its picture needs computed. Throws Error.
std::shared_ptr<Frame> load_text(const std::string& yaml, double time = 0, const Overrides& overrides = {});

/// Throws Error.
GridPtr bake_text(const std::string& yaml, const std::string& ref, double time = 0);

/// The messages that loading gives, as the user sees them; empty if there are none.
std::string errors_of(const std::string& yaml, const Overrides& overrides = {});

}  // namespace fieldbake
