// The world on lanes, as the kernels of this folder see it.

// Each builds on those before it.
// clang-format off
#include "core/ray_kernel.inl"
#include "camera/camera.inl"
#include "geometry/queries.inl"
#include "field/tree.inl"
#include "material/ggx.inl"
#include "material/bsdf.inl"
#include "material/texels.inl"
#include "material/baked_color.inl"
#include "material/patterns.inl"
#include "material/textures.inl"
#include "fog/medium.inl"
#include "fog/volume.inl"
#include "fog/profile.inl"
#include "light/lights.inl"
#include "light/light_tree.inl"
#include "light/sky.inl"
#include "light/emitters.inl"
#include "render/sampler.inl"
#include "render/photons/casters.inl"
#include "render/shadows.inl"
// clang-format on
