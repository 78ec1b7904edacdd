#include "fog/profile.h"

namespace fieldbake {

void Profile::follow(const Path& path, double reach, std::optional<double> jitter, bool is_coarse) {
  jitter_ = jitter;
  step_share_ = is_coarse ? 0.25 : jitter ? 0.75 : 2;
  pieces_.clear();
  transmittance_ = 1;
  weight_ = 0;
  even_glow_ = {};
  has_volumes_ = false;
  straighten(path, reach);
  for (uint32_t leg = 0; leg < legs_.size(); ++leg) add_leg(leg);
}

/// Joins chords for as long as they keep nearly to one line, as they do through heat haze.
void Profile::straighten(const Path& path, double reach) {
  constexpr double kStray = 2e-3;  // metres
  legs_.clear();
  for (size_t first = 0, last = 1; last < path.size() && path[first].length < reach; first = last++) {
    const Vec3 origin = path[first].position;
    Vec3 direction = normalize(path[last].position - origin);
    const auto keeps_to_line = [&](Vec3 p) {
      return length(p - origin - direction * length(p - origin)) < kStray;
    };
    while (last + 1 < path.size() && keeps_to_line(path[last + 1].position)) ++last;
    if (last > first + 1) direction = normalize(path[last].position - origin);
    if (direction == Vec3{}) continue;
    legs_.push_back(
        {{origin, direction}, path[first].length, std::min(path[last].length, reach) - path[first].length});
  }
}

void Profile::add_leg(uint32_t leg) {
  const auto& [ray, start, length] = legs_[leg];
  if (!fog_.has_volumes()) return add_haze(leg, 0, length);
  crossings_.clear();
  joints_.assign({0, length});
  for (const Volume& volume : fog_.volumes()) {
    const Span span = volume.span(ray, {0, length});
    if (span.empty()) continue;
    crossings_.push_back({&volume, span});
    joints_.insert(joints_.end(), {span.first, span.last});
  }

  std::ranges::sort(joints_);
  for (size_t i = 0; i + 1 < joints_.size(); ++i) {
    const double first = joints_[i], last = joints_[i + 1];
    if (last == first) continue;
    inside_.clear();
    for (Crossing& crossing : crossings_) {
      if (crossing.span.first <= first && crossing.span.last >= last) inside_.push_back(&crossing);
    }
    inside_.empty() ? add_haze(leg, first, last) : add_volumes(leg, first, last);
  }
}

void Profile::add_haze(uint32_t leg, double first, double last) {
  const Ray& ray = legs_[leg].ray;
  first += fog_.clear_stretch({ray.at(first), ray.direction});
  if (first >= last) return;
  const Haze haze = fog_.haze_along({ray.at(first), ray.direction});
  add_piece({leg, legs_[leg].start + first, last - first, haze, fog_.settings().albedo},
            haze.depth(last - first), {});
}

void Profile::add_volumes(uint32_t leg, double first, double last) {
  constexpr double kStepsAFalloff = 8, kMostHazeSteps = 64;
  const Ray& ray = legs_[leg].ray;
  const Haze haze = fog_.haze_along({ray.at(first), ray.direction});
  double wanted = std::min(std::abs(haze.slope) * (last - first) * kStepsAFalloff, kMostHazeSteps);
  for (const Crossing* crossing : inside_) {
    wanted = std::max(wanted, (last - first) * crossing->volume->step_rate(ray.direction) * step_share_);
  }
  const int steps = 1 + int(wanted);
  const double step = (last - first) / steps, within = jitter_.value_or(0.5);
  // The endless fog's mean over a step falls by the same factor from each to the next.
  const double fall = Haze{1, haze.slope}.extinction(step);
  double haze_sigma = haze.depth(step) / step, clear_since = first;

  for (int i = 0; i < steps && transmittance_ > 0; ++i, haze_sigma = std::min(haze_sigma * fall, 1e100)) {
    const double from = first + i * step, at = from + within * step;
    double sigma = 0;
    Vec3 scattering = fog_.settings().albedo * haze_sigma, emission;
    for (Crossing* crossing : inside_) {
      if (i % Volume::kBatch == 0)
        crossing->volume->densities(ray, at, step, std::min(steps - i, Volume::kBatch), crossing->densities);
      const double density = crossing->densities[i % Volume::kBatch];
      if (density == 0) continue;
      sigma += density;
      scattering += crossing->volume->albedo(ray.at(at)) * density;
      emission += crossing->volume->emission(ray.at(at)) * density;
    }
    if (sigma == 0) continue;
    add_haze(leg, clear_since, from);
    clear_since = first + (i + 1) * step;
    sigma += haze_sigma;
    has_volumes_ = true;
    add_piece({leg, legs_[leg].start + from, step, {sigma}, scattering * (1 / sigma), 0, 0, 0, true},
              sigma * step, emission * (1 / sigma));
  }
  add_haze(leg, clear_since, last);
}

void Profile::add_piece(Piece piece, double depth, Vec3 emission) {
  if (depth <= 0) return;
  piece.transmittance = transmittance_;
  piece.opacity = opacity_of(depth);
  piece.weight_before = weight_;
  even_glow_ += (piece.albedo * fog_.settings().ambient + emission) * (transmittance_ * piece.opacity);
  weight_ += piece.weight();
  transmittance_ *= depth < 10 ? 1 - piece.opacity : maths::exp(-depth);
  if (piece.weight() > 0) pieces_.push_back(piece);
}

Spot Profile::spot_in(const Piece& piece, double into, double lost) const {
  const Leg& leg = legs_[piece.leg];
  const double distance = piece.start + into, albedo = largest(piece.albedo);
  return {{leg.ray.at(distance - leg.start), leg.ray.direction},
          distance,
          albedo * lost * piece.transmittance,
          piece.albedo * (1 / albedo)};
}

Spot Profile::at_weight(double weight) const {
  const Piece& piece =
      *(std::ranges::upper_bound(pieces_, std::max(weight, 0.0), {}, &Piece::weight_before) - 1);
  const double opacity =
      std::clamp((weight - piece.weight_before) / piece.weight(), 0.0, 1 - 1e-12) * piece.opacity;
  const double depth = depth_of(opacity), into = std::min(piece.haze.distance_at(depth), piece.length);
  return spot_in(piece, into, std::max(piece.haze.sigma - piece.haze.slope * depth, 0.0) * (1 - opacity));
}

Spot Profile::at_distance(double distance) const {
  const auto after = std::ranges::upper_bound(pieces_, distance, {}, &Piece::start);
  if (after == pieces_.begin()) return {};
  const Piece& piece = *(after - 1);
  const double into = distance - piece.start, depth = piece.haze.depth(into);
  if (into > piece.length || depth > 700) return {};
  return spot_in(piece, into, piece.haze.extinction(into) * maths::exp(-depth));
}

}  // namespace fieldbake
