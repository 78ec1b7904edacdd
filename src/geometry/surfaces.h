// What a wall of triangles stops, and whether it has an inside.
#pragma once

#include "core/vec.h"

namespace fieldbake {

class Mesh;

/// With the triangle grown by `slack` on every side. One without area meets nothing.
bool segment_meets_triangle(Vec3 from, Vec3 to, const std::array<Vec3, 3>& corners, double slack);

/// Whether every edge belongs to an even number of triangles, once corners that coincide are welded.
bool is_watertight(const Mesh& mesh);

}  // namespace fieldbake
