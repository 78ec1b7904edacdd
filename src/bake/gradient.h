// The part `.gradient`, which every one-channel grid has.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

inline std::string gradient_part(const std::string& part) {
  return part.empty() ? "gradient" : part + ".gradient";
}

/// By position: central differences, which are one-sided at a border that does not wrap. If `closed` is
/// given, its cells that are not 0 are such borders too, and their own gradient is 0.
Grid gradient_of(const Grid& values, const uint8_t* closed = nullptr);

/// Gives a gradient to each one-channel part that the bake's type has given none.
void plan_gradients(BakePlan& plan);

/// Makes those of them that are wanted. The parts that they are taken from must have been made.
void bake_gradients(const BakePlan& plan, const PartNames& wanted, Baked& baked);

}  // namespace fieldbake
