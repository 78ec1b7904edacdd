// Follows a wave of rays through fields to their first surfaces.
#pragma once

#include "core/polyline.h"
#include "field/field_set.h"
#include "geometry/geometry.h"

namespace fieldbake {

/// The values are those of the `status` pass.
enum class RayStatus { kHit, kEscaped, kAbsorbed, kOutOfSteps };
constexpr auto words(RayStatus) { return std::array{"hit", "escaped", "absorbed", "out_of_steps"}; }

struct RayRows {
  SplitRow3 origin, direction;
  Row<int32_t> from_object, from_primitive;  ///< the surface that it leaves; the object is -1 for none
};

struct EndRows {
  Row<float> status;  ///< a RayStatus
  /// For an escaped ray, where it left the last field: its origin, if it met none.
  SplitRow3 position;
  SplitRow3 direction;
  Row<float> length;    ///< along the ray, to `position`
  Row<float> straight;  ///< the length before it came near a field; kEndless if it never did
  Row<float> steps;
  Row<float> log_index;  ///< of photons: ln n at the end, less that at the start

  Row<int32_t> object, primitive;  ///< the object is -1 unless it was hit
  Row<float> u, v;
  Row3 approach;   ///< the unit direction of the straight piece that truly met the surface, even at a graze
  Row<float> run;  ///< that piece's length
};

struct TraceSettings {
  double tolerance;
  int max_steps;
  double reach;  ///< a ray that goes this far has escaped
  /// If it is set, polylines are recorded, and stray from the true curves by about this many metres at most.
  std::optional<double> polyline_stray;
  /// Photons run forward in time, meet invisible objects too, and keep count of the index.
  bool are_photons = false;
};

/// A ray that hits something just past the start of a field, by this share, still counts as straight.
inline constexpr float kContactOverlap = 1 + 4e-6F;

/// A step is one long chain of dependent instructions. So this many vectors of rays take turns at each of its
/// phases, and the CPU overlaps them.
inline constexpr int kPacketsAtOnce = 4;

/// For one thread. It allocates nothing for a ray, once the polylines have grown to size.
class Tracer {
 public:
  /// What the kernel reads.
  struct Scene {
    FieldTable fields;
    GeometryTable geometry;
    Role role;
    float inverse_step_error;  ///< of the radians in one step, by the estimate
    float boldness;            ///< the share of its distance from a field's centre that a step may cover
    float max_steps, reach;
    float flatness;        ///< how far a chord that decides a hit may stray from a metre of its curve
    float polyline_stray;  ///< negative if polylines are not wanted
  };

  Tracer(const FieldSet& fields, const Geometry& geometry, const TraceSettings& settings);

  /// Fills in the ends of the first `count` rays, and their polylines. No ray's result depends on the others.
  /// A hit further off than `restart_beyond` is found again from close by, where floats are finer.
  void trace(int count, float restart_beyond = kEndless);

  const Scene scene;
  RayRows rays{};
  EndRows ends{};
  Polylines polylines;

 private:
  Buffer<char> scratch_;
};

}  // namespace fieldbake
