// Where many footprints nearly coincide, one stands for them. The images of a wide light overlap by the
// hundred, and so do the photons at a focus.
#pragma once

#include "render/photons/footprints.h"

namespace fieldbake {

/// One photon's.
struct OwnFootprint : Footprint {
  float band;       ///< as in Photons
  float band_step;  ///< how far off the next band lands, in half-axes
  float peak;       ///< the irradiance in its middle over the light's own
};

/// Each merged footprint has the flux, the centroid and the second moments of those that it stands for. The
/// footprints of a plain lattice lie too far apart to be merged.
Buffer<Footprint> merge_footprints(Buffer<OwnFootprint> footprints, bool is_light_wide);

}  // namespace fieldbake
