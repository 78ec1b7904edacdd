// What render/kernel.inl needs. It is read inside a kernel's namespace, where it can include nothing itself.
#pragma once

#include "core/ray_kernel.h"
#include "core/spectrum.h"
#include "material/texels.h"
#include "render/world.h"
