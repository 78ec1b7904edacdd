// Shared objects that are opened on first use, so that their libraries do not slow the program's start.
#pragma once

#include <string>
#include <string_view>

namespace fieldbake {

/// The symbol `NAME_module` of the file `NAME.so`. Throws a failure, which says that `users` need it.
const void* load_module(const std::string& name, std::string_view users);

}  // namespace fieldbake
