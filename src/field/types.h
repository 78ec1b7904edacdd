// What the files in field/types may use besides lanes. They are read inside a kernel's namespace, where
// they can include nothing themselves.
#pragma once

#include <fmt/core.h>

#include <optional>

#include "core/bvh.h"
#include "core/ray_kernel.h"
#include "field/layout.h"
#include "schema/assets.h"
#include "schema/keys.h"
#include "simd/maths.h"

namespace fieldbake {

template <class... Types>
struct TypeList {
  template <class Type>
  static constexpr uint8_t number_of() {
    constexpr std::array kMatches{std::is_same_v<Type, Types>...};
    return uint8_t(std::find(kMatches.begin(), kMatches.end(), true) - kMatches.begin());
  }
};

}  // namespace fieldbake
