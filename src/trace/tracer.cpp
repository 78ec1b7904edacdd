#include "trace/tracer.h"

#include "field/types.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// Each builds on those before it.
// clang-format off
#include "core/ray_kernel.inl"
#include "geometry/queries.inl"
#include "field/fields.inl"
#include "trace/step_limits.inl"
#include "trace/runge_kutta.inl"
#include "trace/edges.inl"
#include "trace/snell.inl"
#include "trace/stepper.inl"
#include "trace/curve_hits.inl"
#include "trace/polyline_recorder.inl"
#include "trace/packet.inl"
// clang-format on

namespace {

/// A ray's way has three parts: straight to the first field, in steps among the fields, and straight on.
class WaveTracer {
 public:
  HWY_INLINE WaveTracer(Tracer& tracer, float restart_beyond, char* scratch)
      : tracer_(tracer),
        scene_(tracer.scene),
        rays_(tracer.rays),
        ends_(tracer.ends),
        polylines_(tracer.polylines),
        restart_beyond_(restart_beyond),
        scratch_(scratch) {}

  HWY_INLINE void run(int count) {
    for (int first = 0; first < count; first += Floats::kCount) approach(first, within(first, count));
    if (waiting_ == 0) return;
    while (waiting_ > 0) fly(std::exchange(waiting_, 0));
    for (int first = 0; first < count; first += Floats::kCount) depart(first, within(first, count));
  }

 private:
  /// A miss ends at the ray's reach.
  HWY_INLINE Landing fly_straight(int first, const Rays& rays, const TwoFloat3& direction,
                                  Where lanes) const {
    Landing end{{rays.reach}, rays.origin, rays.direction, rays.reach};
    if (scene_.geometry.empty()) return end;
    const Bits seed = seed_of_rays(tracer_, [&](const auto& rows) HWY_ATTR { return load(rows, first); });
    intersect(scene_.geometry, scene_.role, rays, lanes, end.hits, &seed);
    end.run = end.hits.distance;
    if (const Where is_far = end.hits.found() & (end.run > restart_beyond_); any(is_far)) {
      const Floats skipped = 0.999F * end.run;
      const Rays rest{moved(rays.origin, direction, skipped, Floats3::zero()), rays.direction,
                      rays.reach - skipped};
      Hits hits{};
      intersect(scene_.geometry, scene_.role, rest, is_far, hits, &seed);
      end.position = select(is_far, rest.origin, end.position);
      end.run = select(is_far, hits.distance, end.run);
      hits.distance += skipped;
      end.hits = select(is_far, hits, end.hits);
    }
    end.position = moved(end.position, direction, end.run, Floats3::zero());
    return end;
  }

  HWY_INLINE void approach(int first, Where lanes) {
    const TwoFloat3 origin = load(rays_.origin, first), direction = load(rays_.direction, first);
    const Floats contact = first_contact(scene_.fields, origin, direction.high, scene_.reach, lanes);
    const Primitives from{load(rays_.from_object, first), load(rays_.from_primitive, first)};
    const Landing end =
        fly_straight(first, {origin, direction.high, min(contact * kContactOverlap, scene_.reach), from},
                     direction, lanes);
    const Where is_hit = end.hits.found(), boards = lanes & (contact < scene_.reach) & !is_hit;

    TwoFloat3 position = select(is_hit, end.position, origin);
    if (any(boards)) position = select(boards, moved(origin, direction, contact, Floats3::zero()), position);
    store(select(is_hit, Status::kHit, select(boards, Status::kFlying, Status::kEscaped)), ends_.status,
          first);
    store(position, ends_.position, first);
    store(direction, ends_.direction, first);
    store(zero_unless(is_hit, end.hits.distance), ends_.length, first);
    store(select(boards, contact, kEndless), ends_.straight, first);
    // The step that takes a ray from near a field into it does not count.
    store(zero_unless(boards & (contact > 0), -1.0F), ends_.steps, first);
    store_hits(end, tracer_, [&](const auto& value, auto& row) HWY_ATTR { store(value, row, first); });
    if (scene_.polyline_stray >= 0) store(0, polylines_.count, first);
    if (scene_.fields.is_forward) store(0.0F, ends_.log_index, first);
    if (none(boards)) return;

    store(kEndless, flying_.step, first);
    store(0.0F, flying_.ideal, first);
    store(contact, flying_.smooth, first);
    store(0.0F, flying_.leg_length, first);
    store(0.0F, flying_.leg_turn, first);
    if (scene_.polyline_stray >= 0)
      add_corners(
          polylines_, [&](int lane) { return first + lane; }, position - origin, contact, 0.0F, 0.0F,
          boards & (contact > 0));
    enqueue(Ints::counting(first), boards);
  }

  /// One round, for the first `count` rays of the queue. Neighbours meet the same fields at the same steps,
  /// and the few that outlast theirs wait for the next round.
  HWY_NOINLINE void fly(int count) {
    std::array<std::optional<Packet>, kPacketsAtOnce> packets;
    const auto each = [&](const auto& phase) HWY_ATTR {
#pragma GCC unroll 1
      for (std::optional<Packet>& packet : packets) {
        if (packet) phase(packet);
      }
    };
    const int stragglers = count > kPacketsAtOnce * Floats::kCount ? Floats::kCount / 4 : 0;
    for (int first = 0; first < count;) {
      int flying = 0;
      for (; flying < kPacketsAtOnce && first < count; ++flying, first += Floats::kCount) {
        packets[flying].emplace(tracer_, flying_, Slots(&queue_[first], count - first),
                                scratch_ + size_t(flying) * scene_.fields.field_count * kScratchBytesAField);
      }
      while (flying > 0) {
        each([](auto& packet) HWY_ATTR { packet->stepper.size(packet->rays); });
        each([](auto& packet) HWY_ATTR { packet->stepper.bend(packet->rays); });
        each([](auto& packet) HWY_ATTR { packet->stepper.cut(packet->rays); });
        each([&](auto& packet) HWY_ATTR {
          packet->move();
          if (count_of(packet->rays.are_flying()) > stragglers) return;
          packet->store();
          enqueue(packet->slots.indices(), packet->rays.are_flying());
          packet.reset();
          --flying;
        });
      }
    }
  }

  HWY_INLINE void depart(int first, Where lanes) {
    const Floats straight = load(ends_.straight, first), flown = load(ends_.length, first);
    const Where has_flown = lanes & (straight < kEndless);
    if (none(has_flown)) return;
    const Floats status = load(ends_.status, first), steps = max(load(ends_.steps, first), 0.0F);
    const Where leaves = has_flown & equal(status, Status::kLeftFields),
                only_came_near = leaves & equal(steps, 0);
    const TwoFloat3 origin = load(rays_.origin, first), exit = load(ends_.position, first);
    Floats length = select(flown >= scene_.reach - straight, scene_.reach, straight + flown);
    if (scene_.polyline_stray >= 0)
      add_corners(
          polylines_, [&](int lane) { return first + lane; }, exit - origin, length,
          load(ends_.log_index, first), 0.0F, leaves & (steps > 0));

    Where is_hit = nowhere();
    TwoFloat3 position = select(only_came_near, origin, exit);
    if (!scene_.geometry.empty() && any(leaves)) {
      const TwoFloat3 direction = load(ends_.direction, first);
      const Floats overlap = min(0.5F * load(flying_.smooth, first), 1e-4F * flown);
      const Landing end = fly_straight(
          first, {exit + direction.high * -overlap, direction.high, scene_.reach - length + overlap},
          direction, leaves);
      is_hit = end.hits.found();
      position = select(is_hit, end.position, position);
      length = select(is_hit, length - overlap + end.hits.distance, length);
      store_hits(end, tracer_,
                 Overloaded{[&](Ints value, Row<int32_t>& row)
                                HWY_ATTR { store(select_ints(is_hit, value, load(row, first)), row, first); },
                            [&](const auto& value, auto& row)
                                HWY_ATTR { store(select(is_hit, value, load(row, first)), row, first); }});
    }
    store(select(is_hit, Status::kHit, select(leaves, Status::kEscaped, status)), ends_.status, first);
    store(position, ends_.position, first);
    store(select(has_flown, zero_unless(is_hit | !only_came_near, length), flown), ends_.length, first);
    store(steps, ends_.steps, first);
  }

  HWY_INLINE void enqueue(Ints slots, Where lanes) {
    Packer(lanes).store(slots, &queue_[waiting_]);
    waiting_ += count_of(lanes);
  }

  Tracer& tracer_;
  const Tracer::Scene& scene_;
  const RayRows& rays_;
  EndRows& ends_;
  Polylines& polylines_;
  float restart_beyond_;
  char* scratch_;

  Row<int32_t> queue_;  ///< the slots of the rays in flight
  int waiting_ = 0;
  RayStateRows flying_;
};

}  // namespace

void trace_wave(Tracer& tracer, int count, float restart_beyond, char* scratch) {
  WaveTracer(tracer, restart_beyond, scratch).run(count);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

/// The first two factors are fitted, so that random fields keep well within the tolerance in the fewest
/// steps. Steps sized by the distance from a centre are seldom rejected, and the estimate guards the rest.
Tracer::Tracer(const FieldSet& fields, const Geometry& geometry, const TraceSettings& settings)
    : scene{.fields = fields.table(settings.are_photons),
            .geometry = geometry.table(),
            .role = settings.are_photons ? kEitherRole : kVisible,
            .inverse_step_error = float(4 / settings.tolerance),
            .boldness = float(0.58 * maths::pow(settings.tolerance / 1e-4, 0.2)),
            .max_steps = float(settings.max_steps),
            .reach = float(settings.reach),
            .flatness = float(0.25 * settings.tolerance),
            .polyline_stray = float(settings.polyline_stray.value_or(-1))},
      scratch_(size_t{kPacketsAtOnce} * scene.fields.field_count * kScratchBytesAField) {}

void Tracer::trace(int count, float restart_beyond) {
  FIELDBAKE_DISPATCH(trace_wave)(*this, count, restart_beyond, scratch_.data());
}

}  // namespace fieldbake
#endif
