#include "field/field_set.h"

#include "field/accel_at.h"

namespace fieldbake {
namespace {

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
    const double reach = length(widen(records[item].ball.centre) - middle) + records[item].ball.radius;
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
    finest_ = std::min(finest_, field.black_hole ? float(field.black_hole->mass) : record.ball.radius);
    facts_.push_back({entry.name.text, field.bounds,
                      entry.value.caustics.value_or(entry.value.type->is_caster()), field.black_hole});
    boxes.push_back(field.bounds);
  }
  tree_ = Bvh(boxes, boxes.size() <= kFlatList ? kFlatList : 4);
  for (uint32_t i = 0; i < records_.size(); ++i) {
    const Box around = boxes[i].grown(0.01 * largest(boxes[i].size()));
    const auto is_near = [&](const Box& box) {
      return smallest(min(box.max, around.max) - max(box.min, around.min)) >= 0;
    };
    records_[i].is_lone = records_[i].is_central && !tree_.walk(is_near, [&](uint32_t other) {
      return other != i && is_near(boxes[other]);
    });
  }
  for (size_t i = 0; i < std::min<size_t>(records_.size(), kFlatList); ++i) {
    for (int axis = 0; axis < 3; ++axis) flat_balls_[axis][i] = records_[i].ball.centre[axis];
    flat_balls_[3][i] = records_[i].ball.radius;
  }
  nodes_.resize(tree_.nodes.size());
  if (!empty()) fit_balls(tree_, 0, records_, nodes_);
}

FieldTable FieldSet::table(bool is_forward) const {
  return {records_.data(),           bands_.data(), nodes_.data(), tree_.items.data(), &flat_balls_,
          uint32_t(records_.size()), finest_,       is_forward};
}

Vec3 FieldSet::accel_at(Vec3 p) const { return empty() ? Vec3{} : fieldbake::accel_at(table(), p); }

}  // namespace fieldbake
