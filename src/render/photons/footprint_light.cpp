// The light of photons' footprints, as surfaces reflect it.
#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
#include "render/kernel.inl"

namespace {

/// 1 - r^2 in the footprints' cross-sections, and whether the points lie within them.
template <class Slots>
HWY_INLINE std::pair<Floats, Where> kernel_at(const Slots& slots, const Floats3& point) {
  const Floats3 offset = point - slots.vector(offsetof(Footprint, centre));
  const Floats height = 1 - square(dot(offset, slots.vector(offsetof(Footprint, inverse_major)))) -
                        square(dot(offset, slots.vector(offsetof(Footprint, inverse_minor))));
  return {height, (height > 0) & (square(dot(offset, slots.vector(offsetof(Footprint, inverse_depth)))) < 1)};
}

/// A box in each lane, as a query.
struct BoxQuery {
  Floats3 low, high;

  template <class Boxes>
  HWY_INLINE Where enter(const Boxes& boxes) const {
    return smallest(min(high - boxes.quad(0).vector, boxes.quad(1).vector - low)) >= 0;
  }
  template <class Boxes>
  HWY_INLINE Where may_enter(const Boxes& boxes, Where) const {
    return enter(boxes);
  }
  template <class Slots>
  HWY_INLINE Where may_add(const Slots& slots, Where) const {
    const Floats3 centre = slots.vector(offsetof(Footprint, centre));
    const Floats3 from = low - centre, to = high - centre;
    const Floats height = 1 - gap(from, to, slots.vector(offsetof(Footprint, inverse_major))) -
                          gap(from, to, slots.vector(offsetof(Footprint, inverse_minor)));
    return (height > 0) & (gap(from, to, slots.vector(offsetof(Footprint, inverse_depth))) < 1);
  }

 private:
  /// The least square of the dot product within the box.
  static HWY_INLINE Floats gap(const Floats3& from, const Floats3& to, const Floats3& axis) {
    const Floats3 a = from * axis, b = to * axis, least = min(a, b), most = max(a, b);
    return square(max(max(least.x + least.y + least.z, -(most.x + most.y + most.z)), 0.0F));
  }
};

/// Points that mostly lie close together, as a pixel's samples do.
struct BundleQuery {
  Floats3 point;
  BoxQuery around;

  HWY_INLINE BundleQuery(const Floats3& points, Where lanes)
      : point(points), around{least_among(lanes, points), most_among(lanes, points)} {}

  template <class Box>
  HWY_INLINE Where enter(const Box& box) const {
    return BoxQuery{point, point}.enter(box);
  }
  template <class Boxes>
  HWY_INLINE Where may_enter(const Boxes& boxes, Where) const {
    return around.enter(boxes);
  }
  template <class Slots>
  HWY_INLINE Where may_add(const Slots& slots, Where lanes) const {
    if (count_of(lanes) != 1) return around.may_add(slots, lanes);
    // A lane that comes alone has parted from the bundle, which then tells little about it.
    return kernel_at(slots, Floats3::splat(Spilled3(point)[std::countr_zero(to_bits(lanes))])).second;
  }
};

/// Points that lie far apart, each of which skips light that is fainter than its `least`.
struct ScatterQuery {
  Spilled3 points;
  Spilled<float> least;

  template <class Box>
  HWY_INLINE Where enter(const Box& box) const {
    return holds(box, points.lanes(), least.lanes());
  }
  template <class Boxes>
  HWY_INLINE Where may_enter(const Boxes& boxes, Where lanes) const {
    Where met = nowhere();
    for (uint32_t bits = to_bits(lanes); bits != 0; bits &= bits - 1)
      met = met | holds(boxes, Floats3::splat(points[std::countr_zero(bits)]), least[std::countr_zero(bits)]);
    return met;
  }
  template <class Slots>
  HWY_INLINE Where may_add(const Slots& slots, Where lanes) const {
    Where met = nowhere();
    for (uint32_t bits = to_bits(lanes); bits != 0; bits &= bits - 1)
      met = met | kernel_at(slots, Floats3::splat(points[std::countr_zero(bits)])).second;
    return met;
  }

 private:
  template <class Boxes>
  static HWY_INLINE Where holds(const Boxes& boxes, const Floats3& point, Floats least) {
    return (least <= boxes.quad(1).number) & BoxQuery{point, point}.enter(boxes);
  }
};

/// Of one lattice.
class FootprintSum {
 public:
  HWY_INLINE FootprintSum(const Vertex& vertex, const Floats3& point) : vertex_(vertex), point_(point) {}

  HWY_INLINE void move_to(const Floats3& point) { point_ = point; }

  template <class Slot>
  HWY_INLINE void add(const Slot& slot, Floats weight, Where lanes) {
    const auto [height, is_within] = kernel_at(slot, point_);
    if (lanes = lanes & is_within; none(lanes)) return;
    const Floats3 toward = slot.vector(offsetof(Footprint, toward));
    const Colors reflected =
        zero_unless(lanes, vertex_.eval(toward).f * slot.vector(offsetof(Footprint, power)) *
                               (height * height * height * weight));
    light_ += reflected;
    const Where is_strongest = largest(reflected) > strongest_;
    strongest_ = max(strongest_, largest(reflected));
    toward_ = select(is_strongest, toward, toward_);
    clearance_ = select(is_strongest, slot.number(offsetof(Footprint, clearance)), clearance_);
    source_ = select(is_strongest, slot.number(offsetof(Footprint, source)), source_);
  }

  /// A footprint may reach under a thin wall, or round a corner. The strongest one's way is tested for all.
  HWY_INLINE void add_unless_shaded(const World& world, Colors& light) const {
    const Where lanes = strongest_ > 0;
    if (none(lanes)) return;
    const Rays rays = vertex_.ray_to(toward_, clearance_);
    Where is_lit = unblocked(world, kCastsShadow, rays, lanes);
    if (const Where doubted = lanes & !is_lit & (source_ >= 0); any(doubted)) {
      // Where glass or a mirror touches the surface, the way back soon ends on the very face that the light
      // left.
      Blocker blocker;
      find_blocker(world, rays, doubted, blocker);
      is_lit = is_lit |
               (doubted & same(blocker.object, to_ints(source_)) & (blocker.is_glass | blocker.is_mirror));
    }
    light += zero_unless(is_lit, light_);
  }

 private:
  const Vertex& vertex_;
  Floats3 point_;
  Colors light_ = Colors::zero();
  Floats strongest_ = 0.0F, clearance_ = 0.0F, source_ = -1.0F;
  Floats3 toward_{0.0F, 1.0F, 0.0F};
};

HWY_INLINE Floats3 from_eye(const World& world, const Vertex& vertex) {
  return vertex.origin() - splat(SplitPoint::of(world.camera.record().position));
}

}  // namespace

bool FootprintLight::holds(const Floats3& point, Where lanes) const {
  return none(lanes & !(smallest(min(point - Floats3::splat(low_), Floats3::splat(high_) - point)) >= 0));
}

bool FootprintLight::shortlist_for(const Floats3& point, Where lanes) {
  constexpr float kWidestPixel = 24, kPixelsAround = 3.5F;
  if (world_.settings.samples < kBranching) return false;
  if (holds(point, lanes)) return true;

  const auto [low, high] = BundleQuery(point, lanes).around;
  const PixelWidth width = world_.camera.record().pixel_width();
  const Floats pixel = float(width.at_eye) + float(width.slope) * length(low);
  if (any(largest(high - low) > kWidestPixel * pixel)) return false;
  const Floats3 margin = (high - low) * kPixelsAround + Floats3::all(0.1F * pixel);
  const BoxQuery box{low - margin, high + margin};
  low_ = Spilled3(box.low)[0];
  high_ = Spilled3(box.high)[0];
  for (size_t i = 0; i < shortlists_.size(); ++i) {
    const BentLight& bent = world_.bent_lights[i];
    Shortlist& list = shortlists_[i];
    list.shared_leaves.clear();
    for_each_leaf(bent.shared, box, everywhere(), [&](int leaf, Where all) HWY_ATTR {
      if (slots_to_try(bent.shared.leaves[leaf], box, all) != 0) list.shared_leaves.push_back(leaf);
    });
    list.has_unshared = false;
    for_each_leaf(bent.unshared, box, everywhere(), [&](int leaf, Where all) HWY_ATTR {
      list.has_unshared = list.has_unshared || slots_to_try(bent.unshared.leaves[leaf], box, all) != 0;
    });
  }
  return true;
}

void FootprintLight::add_sharp(const Vertex& vertex, const Turns& turns, const Floats3& to_middle,
                               const Where& lanes, Colors& light) {
  const Floats3 point = from_eye(world_, vertex), middle = point + to_middle;
  const Where taking = lanes & turns.has_turn;
  const bool is_listed = shortlist_for(point, lanes) && holds(middle, taking);
  if (is_listed && none(taking) && std::ranges::none_of(shortlists_, &Shortlist::has_unshared)) return;

  const BundleQuery own(point, lanes), common = any(taking) ? BundleQuery(middle, taking) : own;
  for (size_t i = 0; i < shortlists_.size(); ++i) {
    const BentLight& bent = world_.bent_lights[i];
    FootprintSum sum(vertex, point);
    if (!is_listed || shortlists_[i].has_unshared) {
      for_each_leaf(bent.unshared, own, lanes, [&](int leaf, Where met) HWY_ATTR {
        add_all(bent.unshared.leaves[leaf], own, 1.0F, met, sum);
      });
    }
    sum.move_to(middle);
    if (any(taking) && is_listed) {
      for (const int leaf : shortlists_[i].shared_leaves)
        add_in_turns(bent.shared.leaves[leaf], common, turns,
                     taking & common.enter(bounds_of_leaf(bent.shared, leaf)), sum);
    } else if (any(taking)) {
      for_each_leaf(bent.shared, common, taking, [&](int leaf, Where met) HWY_ATTR {
        add_in_turns(bent.shared.leaves[leaf], common, turns, met, sum);
      });
    }
    sum.add_unless_shaded(world_, light);
  }
}

void FootprintLight::add_blurred(const Vertex& vertex, const Floats& luck, const Where& lanes,
                                 Colors& light) const {
  // Light of this brightness is never skipped, and fainter light makes up for the times that it is.
  const float sure = std::clamp(float(world_.settings.samples) / 8, 0.5F, 4.0F);
  const Floats3 point = from_eye(world_, vertex);
  const ScatterQuery query{point, luck * sure};
  for (const BentLight& bent : world_.bent_lights) {
    FootprintSum sum(vertex, point);
    for_each_leaf(bent.blurred, query, lanes, [&](int leaf, Where met) HWY_ATTR {
      const Floats brightness = bounds_of_leaf(bent.blurred, leaf).quad(1).number;
      add_all(bent.blurred.leaves[leaf], query, max(sure / brightness, 1.0F), met, sum);
    });
    sum.add_unless_shaded(world_, light);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
