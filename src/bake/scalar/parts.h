// The grids that are made from a finished layer.
#pragma once

#include "bake/scalar/layer.h"

namespace fieldbake::scalar {

Grid values_of(const Layer& layer, const GridLayout& layout);

/// 1 in walls, and else 0.
Grid walls_of(const Layer& layer, const GridLayout& layout);

/// By position: central differences, one-sided beside a wall or a border that does not wrap, and 0 in walls.
Grid gradient_of(const Grid& values, const Layer& layer);

Grid opacity_of(const Grid& values, double ambient);

}  // namespace fieldbake::scalar
