// What the model readers share.
#pragma once

#include <span>

#include "formats/image/image_reader.h"
#include "formats/model/model_file.h"

namespace fieldbake {

/// A float can still hold its square.
inline constexpr double kLargestModelNumber = 1e18;
inline constexpr size_t kMostModelElements = size_t{1} << 28;

inline constexpr const char* kPointsAndLines = "its points and lines are left out";

/// Where a texture takes its UVs from.
struct UvMapping {
  int set = 0;     ///< as the file numbers them
  Mat3 transform;  ///< of (u, v, 1)

  bool operator==(const UvMapping&) const = default;
  Uv operator()(double u, double v) const;
};

/// What a face needs to know of its material.
struct MaterialUse {
  uint32_t index = 0;                  ///< in the file
  std::vector<UvMapping> mappings{1};  ///< that give the mesh's sets of UVs; the first is the base colour's

  /// The set for that mapping, which is added if it is new.
  int set_for(const UvMapping& mapping);
};

/// Throws bad_input unless it is finite, with room to multiply in float.
Vec3 checked_position(Vec3 position);
/// Zero if it has no direction.
Float3 unit_normal(Vec3 normal);
/// Zero if it is not finite.
Uv finite_uv(double u, double v);

/// Throws bad_input if a mesh of that size is over a limit. Returns roughly its bytes.
double check_mesh_size(double vertices, double triangles, const MemoryLimit& memory);

/// Sets the model's origin too.
void set_positions(Model& model, std::span<const Vec3> positions);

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
                                          MemoryLimit& memory, ModelFile& file);

}  // namespace fieldbake
