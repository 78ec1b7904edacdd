// An object's shape in its place, as bakes see it.
#pragma once

#include <memory>
#include <optional>

#include "core/vec.h"

namespace fieldbake {

/// How a point stands to a surface.
struct Nearest {
  double distance;  ///< metres; negative inside a closed shape, and below an endless plane
  Vec3 normal;      ///< the unit direction in which that distance grows
};

class Assets;
struct Model;
struct ObjectSettings;

/// A mesh's triangles, and where they stand.
struct PlacedModel {
  const Model* model;
  Vec3 position;
  Vec3 scale;  ///< without its signs
  Mat3 world_from_local, local_from_world;
};

class Solid {
 public:
  virtual ~Solid() = default;

  virtual Nearest nearest(Vec3 p) const = 0;
  /// Whether the segment meets the surface or misses it by about `slack` metres at most, at an end or an edge
  /// too. One that lies in the plane of a flat shape is judged by its middle.
  virtual bool meets(Vec3 from, Vec3 to, double slack) const = 0;
  /// Whether it has an inside: not a sheet, nor a mesh with a hole. An endless plane has one.
  virtual bool is_closed() const = 0;
  /// The middle of the shape; for an endless plane, its position.
  virtual Vec3 centre() const = 0;
  /// Holds every point whose distance is 0 or less; infinite for an endless plane.
  virtual Box bounds() const = 0;
  bool is_endless() const { return largest(bounds().size()) == kInfinity; }
  /// Whether it has no edges, so that its normals turn gently everywhere.
  virtual bool is_smooth() const { return false; }
  /// Only a mesh has one.
  virtual std::optional<PlacedModel> model() const { return std::nullopt; }
};

/// The assets must outlive it.
std::unique_ptr<const Solid> make_solid(const ObjectSettings& object, const Assets& assets);

}  // namespace fieldbake
