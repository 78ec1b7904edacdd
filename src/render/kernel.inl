// The world on lanes, as the kernels of this folder see it.

// Highway's kind of include guard, which opens again for each instruction set.
#if defined(FIELDBAKE_RENDER_KERNEL) == defined(HWY_TARGET_TOGGLE)
#ifdef FIELDBAKE_RENDER_KERNEL
#undef FIELDBAKE_RENDER_KERNEL
#else
#define FIELDBAKE_RENDER_KERNEL
#endif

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
#include "render/vertex.inl"
#include "render/traced_rays.inl"
#include "render/photons/tree_sum.inl"
#include "render/photons/bent_light.inl"
#include "render/smoke_motion.inl"
#include "render/froxels.inl"
#include "render/inscatter.inl"
#include "render/lamp_light.inl"
#include "render/emitted_light.inl"
// clang-format on

#endif
