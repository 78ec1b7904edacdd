// What core/ray_kernel.inl needs. It is read inside a kernel's namespace, where it can include nothing
// itself.
#pragma once

#include <bit>
#include <cstring>

#include "core/narrow.h"
#include "core/wave.h"
