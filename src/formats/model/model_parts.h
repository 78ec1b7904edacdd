// What the model readers share.
#pragma once

#include <span>

#include "formats/image/image_reader.h"
#include "formats/model/model.h"

namespace fieldbake {

/// A float can still hold its square.
inline constexpr double kLargestModelNumber = 1e18;

inline Vec3 to_vec3(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

/// Throws bad_input unless it is finite, with room to multiply in float.
std::array<float, 3> checked_position(Vec3 position);
/// Zero if it has no direction.
std::array<float, 3> unit_normal(Vec3 normal);
/// Zero if it is not finite.
std::array<float, 2> finite_uv(double u, double v);

/// Adds the triangle and returns true, unless two of its corners are at one point.
bool add_triangle(Model& model, Corners corners, uint32_t material);

/// Cuts a polygon, which may be concave, into triangles that wind as it does. They index `outline`.
void triangulate(std::span<const Vec3> outline, FunctionRef<void(Corners)> emit);

/// Reads a file that a model in `folder` names. Exporters write backslashes, and paths on the machine that
/// they ran on, so a file that is not at its path is looked for in `folder` itself.
std::string read_beside(const std::filesystem::path& folder, std::string name, FileReader read);

/// The image in `bytes()`; or null, with a warning, if it cannot be read. `memory` then holds it, and
/// it is an error if that has no room.
std::shared_ptr<const Image> load_texture(std::string_view name, FunctionRef<std::string()> bytes, Exif exif,
                                          MemoryLimit& memory, Model& model);

}  // namespace fieldbake
