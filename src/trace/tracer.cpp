#include "trace/tracer.h"

#include <bit>
#include <utility>

#include "field/narrow.h"
#include "simd/maths.h"
#include "trace/stretch.h"

namespace fieldbake {
namespace {

Vec3 lane_of(const Packet::Rows& rows, int lane) { return {rows[0][lane], rows[1][lane], rows[2][lane]}; }

void set_lane(Packet::Rows& high_rows, Packet::Rows& rest_rows, int lane, Vec3 v) {
  const Float3 high = narrow(v), rest = narrow_rest(v);
  for (int axis = 0; axis < 3; ++axis) {
    high_rows[axis][lane] = high[axis];
    rest_rows[axis][lane] = rest[axis];
  }
}

/// Both factors are fitted, so that random fields keep well within the tolerance in the fewest steps.
/// Steps sized by the distance from a centre are seldom rejected, and the estimate guards the rest.
StepLimits limits_for(const TraceSettings& settings) {
  return {float(0.25 * settings.tolerance), float(0.58 * maths::pow(settings.tolerance / 1e-4, 0.2)),
          float(settings.most_steps)};
}

template <class Visit>
void for_each_lane(uint32_t lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

}  // namespace

Tracer::Tracer(const FieldSet& fields, const Geometry& geometry, const TraceSettings& settings)
    : fields_(fields),
      geometry_(geometry),
      settings_(settings),
      scratch_(fields.table().field_count * kScratchBytesAField) {}

void Tracer::trace(std::span<const Flight> flights, std::span<Arrival> arrivals, std::span<Path> paths) {
  flights_ = flights;
  arrivals_ = arrivals;
  paths_ = paths;
  const FieldTable table = fields_.table();
  const StepLimits limits = limits_for(settings_);
  const int lanes = lane_count();
  // Neighbours that board together meet the same fields at the same steps, so lanes are refilled in groups.
  const int stragglers = lanes / 4;

  for (size_t next = 0; next < flights.size() || occupied_ != 0;) {
    if (std::popcount(occupied_) <= stragglers) {
      for (; next < flights.size() && std::countr_one(occupied_) < lanes; ++next) {
        if (approach(next)) board(std::countr_one(occupied_), next);
      }
    }
    if (occupied_ == 0) break;
    const LaneEvents events =
        advance(table, limits, next < flights.size() ? stragglers : 0, packet_, scratch_.data());
    for_each_lane(events.moved, [&](int lane) { inspect(lane); });
    for_each_lane(events.ended, [&](int lane) { land(lane); });
  }
}

bool Tracer::approach(size_t ray) {
  const auto& [line, reach] = flights_[ray];
  if (!paths_.empty()) paths_[ray].assign(1, {line.origin, 0});
  const double contact = fields_.first_contact(line, reach);
  Arrival& arrival = arrivals_[ray];
  arrival.steps = 0;
  fly_straight(ray, line, 0, contact * (1 + 1e-9));
  arrival.straight = arrival.hit ? arrival.length : contact;
  if (!arrival.hit && contact < reach) return true;
  close_path(ray);
  return false;
}

void Tracer::fly_straight(size_t ray, const Ray& line, double length_so_far, double reach) {
  Arrival& arrival = arrivals_[ray];
  arrival.hit = geometry_.empty() ? Hit{} : geometry_.intersect(line, reach - length_so_far);
  arrival.status = arrival.hit ? RayStatus::kHit : RayStatus::kEscaped;
  arrival.direction = arrival.approach = line.direction;
  arrival.position = arrival.hit ? line.at(arrival.hit.distance) : line.origin;
  arrival.length = length_so_far + (arrival.hit ? arrival.hit.distance : 0);
}

void Tracer::board(int lane, size_t ray) {
  const auto& [line, reach] = flights_[ray];
  const double flown = arrivals_[ray].straight;
  const Vec3 start = line.at(flown);
  set_lane(packet_.position, packet_.position_rest, lane, start);
  set_lane(packet_.direction, packet_.direction_rest, lane, line.direction);
  packet_.state[lane] = LaneState::kFlying;
  packet_.length[lane] = packet_.steps[lane] = 0;
  packet_.reach[lane] = float(reach - flown);
  packet_.step[lane] = kEndless;
  clear_until_[lane] = geometry_.empty() ? kEndless : 0;
  packet_.clear_until[lane] = paths_.empty() ? float(clear_until_[lane]) : 0;
  rays_[lane] = ray;
  occupied_ |= 1U << lane;
  if (!paths_.empty() && flown > 0) paths_[ray].push_back({start, flown});
}

void Tracer::inspect(int lane) {
  const Packet::Step& last = packet_.last;
  Stretch curve{lane_of(last.start, lane) + lane_of(last.start_rest, lane),
                lane_of(last.end, lane) + lane_of(last.end_rest, lane),
                {},
                last.scale[lane],
                last.share[lane]};
  for (size_t i = 0; i < curve.coefficients.size(); ++i)
    curve.coefficients[i] = lane_of(last.coefficients[i], lane);
  Arrival& arrival = arrivals_[rays_[lane]];
  const double start_length = arrival.straight + last.start_length[lane], size = curve.scale * curve.share;

  CurveHit found;
  if (packet_.length[lane] >= float(clear_until_[lane])) {
    const double clearance = 0.99 * geometry_.clearance(curve.end);
    if (clearance <= size)
      found = intersect(curve, geometry_, 0.25 * settings_.tolerance * std::min(size, 1.0));
    clear_until_[lane] = std::min<double>(packet_.length[lane] * (1 - 1e-5) + clearance, kEndless);
    if (paths_.empty()) packet_.clear_until[lane] = float(clear_until_[lane]);
  }
  if (!paths_.empty() && size > 0) {
    const int pieces =
        1 + int(std::min(std::sqrt(curve.sagitta() / (settings_.path_flatness * size)), 1000.0));
    for (int i = 1; i <= pieces; ++i) {
      const double t = curve.share * i / pieces;
      if (found.hit && t >= found.t) break;
      paths_[rays_[lane]].push_back({i == pieces ? curve.end : curve.at(t), start_length + curve.scale * t});
    }
  }
  if (!found.hit) return;

  arrival = {RayStatus::kHit,
             found.position,
             curve.direction(found.t),
             start_length + curve.scale * found.t,
             arrival.straight,
             int(packet_.steps[lane]),
             found.hit,
             found.chord};
  close_path(rays_[lane]);
  packet_.state[lane] = LaneState::kIdle;
  occupied_ &= ~(1U << lane);
}

void Tracer::land(int lane) {
  const size_t ray = rays_[lane];
  const Flight& flight = flights_[ray];
  Arrival& arrival = arrivals_[ray];
  const float state = std::exchange(packet_.state[lane], LaneState::kIdle);
  occupied_ &= ~(1U << lane);

  if (state == LaneState::kLeftFields && packet_.steps[lane] == 0) {
    fly_straight(ray, flight.ray, 0, flight.reach);  // it only came near
    arrival.straight = arrival.hit ? arrival.length : flight.reach;
    if (!paths_.empty()) paths_[ray].resize(1);
    return close_path(ray);
  }
  const Ray line{lane_of(packet_.position, lane) + lane_of(packet_.position_rest, lane),
                 normalize(lane_of(packet_.direction, lane) + lane_of(packet_.direction_rest, lane))};
  const double length =
      state == LaneState::kReachedEnd ? flight.reach : arrival.straight + packet_.length[lane];
  arrival.steps = int(packet_.steps[lane]);
  fly_straight(ray, line, length, state == LaneState::kLeftFields ? flight.reach : length);
  if (state == LaneState::kAbsorbed) arrival.status = RayStatus::kAbsorbed;
  if (state == LaneState::kOutOfSteps) arrival.status = RayStatus::kOutOfSteps;
  close_path(ray);
}

void Tracer::close_path(size_t ray) {
  if (paths_.empty()) return;
  const Arrival& arrival = arrivals_[ray];
  const double length = arrival.status == RayStatus::kEscaped ? flights_[ray].reach : arrival.length;
  if (length > paths_[ray].back().length * (1 + 1e-7)) {
    paths_[ray].push_back({arrival.position + arrival.direction * (length - arrival.length), length});
  }
}

}  // namespace fieldbake
