#include "field/field_set.h"

#include "field/accel_at.h"
#include "field/layout.h"
#include "field/narrow.h"

namespace fieldbake {
namespace {

/// Up to this many fields are quicker to go through than a tree of them.
constexpr uint32_t kFlatList = 16;

Vec3 centre_of(const Ball& ball) { return {ball.centre[0], ball.centre[1], ball.centre[2]}; }

/// Fills in the node and those under it, and returns the range of `tree.items` that they hold.
std::span<const uint32_t> fit_balls(const Bvh& tree, uint32_t index, const std::vector<FieldRecord>& records,
                                    std::vector<FieldNode>& nodes) {
  const Bvh::Node& node = tree.nodes[index];
  std::span items(&tree.items[node.count > 0 ? node.first : 0], node.count);
  if (node.count == 0) {
    const auto lower = fit_balls(tree, node.first, records, nodes);
    items = {lower.data(), lower.size() + fit_balls(tree, node.first + 1, records, nodes).size()};
  }
  const Vec3 middle = rounded_to_float(node.bounds.centre());
  Ball ball{narrow(middle), 0};
  for (const uint32_t item : items) {
    const double reach = length(centre_of(records[item].ball) - middle) + records[item].ball.radius;
    ball.radius = std::max(ball.radius, float(reach * (1 + 1e-5)));
  }
  nodes[index] = {ball, node.first, node.count, node.axis};
  return items;
}

}  // namespace

FieldSet::FieldSet(const Table<FieldSettings>& fields, const Assets& assets) {
  std::vector<Box> boxes;
  for (const auto& entry : fields) {
    FieldLayout field = entry.value.type->lay_out(entry.value.placement, assets);
    if (field.bands.empty()) continue;
    FieldRecord& record = field.record;
    record.first_band = bands_.size();
    record.band_count = field.bands.size();
    bands_.insert(bands_.end(), field.bands.begin(), field.bands.end());
    records_.push_back(record);

    const bool is_ball = record.outline == Level::kSphere;
    const double size = is_ball && !record.refracts ? 1 - record.slack_share / 2 : 1 + 4 * record.slack_share;
    hulls_.push_back({field.centre, Mat3::diagonal(Vec3::all(1 / size)) * field.unit_from_world,
                      square(record.ball.radius * std::max(size, 1.0)),
                      record.is_round ? square(field.bounds.size().x / 2 * size) : 0, is_ball});
    boxes.push_back(Box::around(field.centre, field.bounds.size() * (0.5 * size + 1e-6)));
  }
  tree_ = Bvh(boxes, boxes.size() <= kFlatList ? kFlatList : 4);
  nodes_.resize(tree_.nodes.size());
  if (!empty()) fit_balls(tree_, 0, records_, nodes_);
}

FieldTable FieldSet::table() const {
  return {records_.data(), bands_.data(), nodes_.data(), tree_.items.data(), uint32_t(records_.size())};
}

[[gnu::always_inline]] inline Span FieldSet::Hull::span(const Ray& ray) const {
  const Vec3 offset = ray.origin - centre;
  const double middle = -dot(offset, ray.direction);
  if (dot(offset, offset) * (1 - 1e-14) - square(middle) > radius2) return {1, 0};
  if (exact2 > 0) {
    const Vec3 miss = offset + ray.direction * middle;
    const double room = exact2 - dot(miss, miss), half = std::sqrt(std::abs(room));
    return room < 0 ? Span{1, 0} : Span{middle - half, middle + half};
  }
  const Ray unit{unit_from_world * offset, unit_from_world * ray.direction};
  return is_ball ? unit_ball_span(unit) : SlabRay(unit).clip(Box::around({}, Vec3::all(1)), {0, kInfinity});
}

double FieldSet::first_contact(const Ray& ray, double reach) const {
  const auto meet = [&](const Hull& hull) {
    const Span span = hull.span(ray);
    if (!span.empty() && span.last >= 0) reach = std::clamp(span.first, 0.0, reach);
    return reach == 0;
  };
  if (hulls_.size() <= kFlatList) return std::ranges::any_of(hulls_, meet) ? 0 : reach;
  const SlabRay slabs(ray);
  tree_.walk(
      ray.direction,
      [&](const Box& box) {
        return !slabs.clip(box, {0, reach}).empty();
      },
      [&](uint32_t item) { return meet(hulls_[item]); });
  return reach;
}

Vec3 FieldSet::accel_at(Vec3 p) const { return empty() ? Vec3{} : fieldbake::accel_at(table(), p); }

}  // namespace fieldbake
