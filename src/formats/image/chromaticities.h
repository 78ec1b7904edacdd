// RGB colour spaces, by the CIE xy of their primaries and their white.
#pragma once

#include <array>
#include <optional>

#include "core/vec.h"

namespace fieldbake {

/// x and y of red, green, blue and white.
using Chromaticities = std::array<float, 8>;

/// What scenes are in, and an EXR too unless it says otherwise.
inline constexpr Chromaticities kRec709{0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
inline constexpr Chromaticities kAcesCg{0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F};

/// Programs round the figures of one space differently, in the fourth decimal.
bool is_same_space(const Chromaticities& a, const Chromaticities& b);

/// The matrix from one space's linear RGB to the other's, with Bradford's adaptation of white. Nothing if the
/// figures span no space.
std::optional<Mat3> conversion_between(const Chromaticities& from, const Chromaticities& to);

}  // namespace fieldbake
