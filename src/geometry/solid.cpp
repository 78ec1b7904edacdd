#include "geometry/solid.h"

#include "core/callables.h"
#include "geometry/mesh_solid.h"
#include "geometry/posed_model.h"
#include "geometry/settings.h"
#include "geometry/shapes.h"
#include "schema/assets.h"

namespace fieldbake {
namespace {

template <class Shape>
class PlacedShape final : public Solid {
 public:
  static constexpr bool kFlat = std::is_base_of_v<shapes::Flat, Shape>;
  static constexpr bool kEndless = std::is_same_v<Shape, shapes::EndlessPlane>;
  /// The unit shape's half sizes.
  static constexpr Vec3 kReach = kEndless ? Vec3{1e100, 0, 1e100} : Vec3{1, kFlat ? 0 : 1, 1};

  PlacedShape(Shape shape, Vec3 local_half, const Placement& placement)
      : shape_(shape),
        centre_(placement.position),
        half_(abs(local_half * placement.scale)),
        world_from_frame_(placement.orientation() * Mat3::diagonal(placement.scale / abs(placement.scale))),
        frame_from_world_(transpose(world_from_frame_)),
        unit_from_world_(Mat3::diagonal(Vec3::all(1) / half_) * frame_from_world_),
        bounds_(kEndless ? Box::around({}, Vec3::all(kInfinity))
                         : placement.world_bounds(Box::around({}, local_half * kReach))) {}

  Nearest nearest(Vec3 p) const override {
    const Nearest local = shape_.nearest(frame_from_world_ * (p - centre_), half_);
    return {local.distance, world_from_frame_ * local.normal};
  }

  bool meets(Vec3 from, Vec3 to, double slack) const override {
    const Vec3 a = to_unit(from), b = to_unit(to);
    if constexpr (kFlat) {
      const bool is_level = std::abs(a.y - b.y) * half_.y <= slack;
      const double closest = is_level ? 0.5 : std::clamp(a.y / (a.y - b.y), 0.0, 1.0);
      return std::abs(nearest(mix(from, to, closest)).distance) <= slack;
    } else {
      const Vec3 grown = Vec3::all(1) + Vec3::all(slack) / half_;
      const Span span = shape_.span({a / grown, (b - a) / grown});
      if (span.empty() || span.first > 1 || span.last < 0) return false;
      // These shapes are convex, so a segment whose ends are both deep inside stays there.
      return std::max(nearest(from).distance, nearest(to).distance) >= -slack;
    }
  }

  bool is_closed() const override { return !kFlat || kEndless; }
  Vec3 centre() const override { return centre_; }
  Box bounds() const override { return bounds_; }
  bool is_smooth() const override { return kEndless || std::is_same_v<Shape, shapes::Sphere>; }

 private:
  Vec3 to_unit(Vec3 p) const { return unit_from_world_ * (p - centre_); }

  Shape shape_;
  Vec3 centre_, half_;
  Mat3 world_from_frame_, frame_from_world_;  ///< the frame is turned and mirrored, but not stretched
  Mat3 unit_from_world_;
  Box bounds_;
};

}  // namespace

std::unique_ptr<const Solid> make_solid(const ObjectSettings& object, const Assets& assets) {
  const auto place = [&]<class Shape>(Shape shape, Vec3 half) -> std::unique_ptr<const Solid> {
    return std::make_unique<PlacedShape<Shape>>(shape, half, object.placement);
  };
  return match(
      object.shape,
      [&](const SphereShape& sphere) { return place(shapes::Sphere{}, Vec3::all(sphere.radius)); },
      [&](const BoxShape& box) { return place(shapes::Cube{}, box.size / 2); },
      [&](const PlaneShape& plane) {
        if (!plane.size) return place(shapes::EndlessPlane{}, Vec3::all(1));
        return place(shapes::Square{}, {(*plane.size)[0] / 2, 1, (*plane.size)[1] / 2});
      },
      [&](const DiskShape& disk) {
        return place(shapes::Ring{{}, disk.inner_radius / disk.radius}, {disk.radius, 1, disk.radius});
      },
      [&](const CylinderShape& cylinder) {
        return place(shapes::Cylinder{}, {cylinder.radius, cylinder.height / 2, cylinder.radius});
      },
      [&](const MeshShape& mesh) {
        return place_mesh(PosedModel(mesh, assets).whole_mesh(), object.placement);
      });
}

}  // namespace fieldbake
