#include "render/photons/footprint_merging.h"

#include <numeric>

namespace fieldbake {
namespace {

/// The ways in which footprints differ from one of them. Those that all lie within 1 of each other in each
/// way are merged, which changes their sum by well under 1%.
class Likeness {
 public:
  static constexpr int kWays = 11;

  explicit Likeness(const OwnFootprint& model)
      : model_(model),
        axes_{half_axis(model.inverse_major), half_axis(model.inverse_minor)},
        frame_{normalize(axes_[0]), normalize(axes_[1]), widen(model.toward)},
        normal_(normalize(widen(model.inverse_depth))) {}

  [[gnu::always_inline]] double in_way(int way, const OwnFootprint& other) const {
    constexpr double kPlace = 0.3, kDepth = 0.15, kShape = 0.9, kAngle = 0.2, kTilt = 0.02, kHue = 0.2;
    const auto offset = [&](const Float3& inverse) {
      return dot(widen(other.centre) - widen(model_.centre), widen(inverse));
    };
    const auto form = [&](Vec3 a, Vec3 b) {
      const Vec3 major = widen(other.inverse_major), minor = widen(other.inverse_minor);
      return dot(a, major) * dot(b, major) + dot(a, minor) * dot(b, minor);
    };
    switch (way) {
      case 0: return offset(model_.inverse_major) / kPlace;
      case 1: return offset(model_.inverse_minor) / kPlace;
      case 2: return offset(model_.inverse_depth) / kDepth;
      case 3:
      case 4: return form(axes_[way - 3], axes_[way - 3]) / kShape;
      case 5: return form(axes_[0], axes_[1]) / kShape;
      case 6:
      case 7:
      case 8: return dot(widen(other.toward), frame_[way - 6]) / kAngle;
      case 9: return dot(normalize(widen(other.inverse_depth)), normal_) / kTilt;
      default: return other.band * model_.band_step / kHue;
    }
  }

 private:
  const OwnFootprint& model_;
  std::array<Vec3, 2> axes_;
  std::array<Vec3, 3> frame_;
  Vec3 normal_;
};

/// Halves a set of footprints, again and again, in the way that they differ most.
class Merger {
 public:
  Merger(std::span<OwnFootprint> footprints, bool is_light_wide)
      : footprints_(footprints), is_kept_(footprints.size()), is_light_wide_(is_light_wide) {}

  Buffer<Footprint> run() {
    std::vector<uint32_t> order(footprints_.size());
    std::iota(order.begin(), order.end(), 0);
    if (!order.empty()) merge(order);
    Buffer<Footprint> kept;
    kept.reserve(std::ranges::count(is_kept_, 1));
    for (size_t i = 0; i < footprints_.size(); ++i) {
      if (is_kept_[i]) kept.push_back(footprints_[i]);
    }
    return kept;
  }

 private:
  struct Cut {
    int way;
    double at;
    double width;  ///< of the set in that way, over the most that may be merged
  };

  /// The way in which the set differs most, judged from every `stride`-th footprint.
  Cut widest_cut(std::span<const uint32_t> set, const Likeness& likeness, size_t stride) const {
    // Under a wide light, faint footprints are merged more loosely: the same error is less light.
    constexpr double kBright = 1, kLoosest = 10;
    float brightest = 0;
    std::array<Interval, Likeness::kWays> spans;
    spans.fill({kInfinity, -kInfinity});
    for (size_t i = 0; i < set.size(); i += stride) {
      brightest = std::max(brightest, footprints_[set[i]].brightness);
#pragma GCC unroll 16
      for (int way = 0; way < Likeness::kWays; ++way) {
        const double value = likeness.in_way(way, footprints_[set[i]]);
        spans[way] = {std::min(spans[way].low, value), std::max(spans[way].high, value)};
      }
    }
    const auto width = [](const Interval& span) { return span.high - span.low; };
    const auto* widest = std::ranges::max_element(spans, {}, width);
    const double most = is_light_wide_ ? std::clamp(std::sqrt(kBright / brightest), 1.0, kLoosest) : 1;
    return {int(widest - spans.data()), (widest->low + widest->high) / 2, width(*widest) / most};
  }

  void merge(std::span<uint32_t> set) {
    constexpr size_t kLookedAt = 12, kForOneThread = 8192;
    const OwnFootprint model = footprints_[set[set.size() / 2]];
    const Likeness likeness(model);
    Cut cut = set.size() > 1 ? widest_cut(set, likeness, set.size() / kLookedAt | 1) : Cut{};
    if (cut.width <= 1 && set.size() >= 2 * kLookedAt) cut = widest_cut(set, likeness, 1);
    if (cut.width <= 1) {
      is_kept_[set.front()] = 1;
      return replace(set);
    }
    const auto is_below = [&](uint32_t i) { return likeness.in_way(cut.way, footprints_[i]) < cut.at; };
    const size_t lower = std::clamp<size_t>(
        std::stable_partition(set.begin(), set.end(), is_below) - set.begin(), 1, set.size() - 1);
    const auto merge_half = [&](size_t half, size_t) {
      merge(half == 0 ? set.first(lower) : set.subspan(lower));
    };
    if (set.size() > kForOneThread) return parallel_for(2, 1, merge_half);
    for (const size_t half : {0, 1}) merge_half(half, 0);
  }

  /// Stores the set's merged footprint over its first.
  void replace(std::span<const uint32_t> set) {
    // More than this many would have to overlap to be as bright as their lattice says, so they share well.
    constexpr double kCrowd = 20;
    const auto area_of = [](const Footprint& one) {
      return 1 / (length(widen(one.inverse_major)) * length(widen(one.inverse_minor)));
    };
    Footprint sum = set.size() > 1 ? sum_of(set) : footprints_[set.front()];
    double light = 0;
    for (const uint32_t i : set) light += footprints_[i].peak * area_of(footprints_[i]);
    sum.brightness = float(std::clamp<double>(kCrowd * light / area_of(sum), 1e-9F, sum.brightness));
    static_cast<Footprint&>(footprints_[set.front()]) = sum;
  }

  Footprint sum_of(std::span<const uint32_t> set) const {
    // A footprint's variance along an axis is its half-length squared, over this.
    constexpr double kVariances = 10;
    const auto weight_of = [](const Footprint& one) { return dot(one.flux(), Vec3::all(1)) + 1e-60; };
    Patch patch{.run = kInfinity, .source = int32_t(footprints_[set.front()].source)};
    double weights = 0;
    for (const uint32_t i : set) {
      const Footprint& one = footprints_[i];
      const double weight = weight_of(one);
      weights += weight;
      patch.centre += widen(one.centre) * weight;
      patch.direction += widen(one.toward) * -weight;
      patch.normal += normalize(widen(one.inverse_depth)) * weight;
      patch.flux += one.flux();
      patch.run = std::min(patch.run, 2.0 * one.clearance);
      patch.brightness = std::max<double>(patch.brightness, one.brightness);
    }
    patch.centre = patch.centre / weights;
    patch.direction = normalize(patch.direction / weights);
    patch.normal = normalize(patch.normal / weights);

    const auto [first, second] = patch.axes();
    Ellipse::Moments moments;
    for (const uint32_t i : set) {
      const Footprint& one = footprints_[i];
      const auto [a, b] = one.on_surface();
      for (const Vec3 arm : {a, b, (widen(one.centre) - patch.centre) * std::sqrt(kVariances)})
        moments.add(dot(arm, first), dot(arm, second), weight_of(one) / weights);
    }
    return Footprint::of(patch,
                         moments.ellipse(1e-3 / length(widen(footprints_[set.front()].inverse_minor))));
  }

  std::span<OwnFootprint> footprints_;
  std::vector<uint8_t> is_kept_;
  bool is_light_wide_;
};

}  // namespace

Buffer<Footprint> merge_footprints(Buffer<OwnFootprint> footprints, bool is_light_wide) {
  return Merger(footprints, is_light_wide).run();
}

}  // namespace fieldbake
