#include "geometry/geometry.h"

namespace fieldbake {

Geometry::Geometry(const Table<ObjectSettings>& objects, const Assets& assets) : bodies_(objects.size()) {
  std::vector<Box> boxes;
  for (uint32_t i = 0; i < objects.size(); ++i) {
    const ObjectSettings& object = objects[i].value;
    if (!object.visible && !object.shadow) continue;
    bodies_[i] = make_body(object, assets);
    const Box bounds = bodies_[i]->bounds();
    const double reach = largest(max(abs(bounds.min), abs(bounds.max)));
    if (reach == kInfinity) {
      endless_.push_back({bounds, bodies_[i].get(), i, object.visible, object.shadow});
    } else {
      boxes.push_back(bounds.grown(1e-7 * reach));  // against rounding in the box test
      bounded_.push_back({boxes.back(), bodies_[i].get(), i, object.visible, object.shadow});
    }
  }
  tree_ = Bvh(boxes, 4);
}

template <class Enters, class Visit>
bool Geometry::walk(Vec3 heading, const Enters& enters, const Visit& visit) const {
  return std::ranges::any_of(endless_, visit) || tree_.walk(heading, enters, [&](uint32_t item) {
    return enters(bounded_[item].bounds) && visit(bounded_[item]);
  });
}

Hit Geometry::intersect(const Ray& ray, double reach) const {
  const SlabRay slabs(ray);
  Hit nearest{reach};
  walk(
      ray.direction,
      [&](const Box& box) {
        return !slabs.clip(box, {0, nearest.distance}).empty();
      },
      [&](const Member& member) {
        // Rounding must not decide between surfaces that coincide, or they speckle.
        const double tie = !nearest ? 0 : member.object < nearest.object ? 1e-12 : -1e-12;
        Hit hit{nearest.distance * (1 + tie), member.object};
        if (member.visible && member.body->intersect(ray, hit, false)) nearest = hit;
        return false;
      });
  return nearest;
}

bool Geometry::occludes(const Ray& ray, double reach) const {
  const SlabRay slabs(ray);
  return walk(
      ray.direction,
      [&](const Box& box) {
        return !slabs.clip(box, {0, reach}).empty();
      },
      [&](const Member& member) {
        Hit hit{reach};
        return member.casts_shadow && member.body->intersect(ray, hit, true);
      });
}

double Geometry::clearance(Vec3 p) const {
  double least = kInfinity;
  const Vec3 inward = tree_.nodes.empty() ? Vec3{} : tree_.nodes.front().bounds.centre() - p;
  walk(
      inward, [&](const Box& box) { return distance(box, p) < least; },
      [&](const Member& member) {
        if (member.visible)
          least = std::min(least, std::max(distance(member.bounds, p), member.body->clearance(p)));
        return least == 0;
      });
  return least;
}

bool Geometry::is_near(Vec3 from, Vec3 to, double margin) const {
  const SlabRay slabs({from, to - from});
  return walk(
      to - from,
      [&](const Box& box) {
        return !slabs.clip(box.grown(margin), {0, 1}).empty();
      },
      [&](const Member& member) { return member.visible && member.body->is_near(from, to, margin); });
}

}  // namespace fieldbake
