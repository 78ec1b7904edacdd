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
#include "trace/path_recorder.inl"
// clang-format on

namespace {

/// A ray's way has three parts: straight to the first field, in steps among the fields, and straight on.
class WaveTracer {
 public:
  HWY_INLINE WaveTracer(Tracer& tracer, float restart_beyond, void* scratch)
      : scene_(tracer.scene),
        rays_(tracer.rays),
        ends_(tracer.ends),
        paths_(tracer.paths),
        restart_beyond_(restart_beyond),
        scratch_(scratch),
        seed_(0U) {}

  HWY_INLINE void run(int count) {
    for (int first = 0; first < count; first += Floats::kCount) approach(first, within(first, count));
    if (waiting_ == 0) return;
    // Neighbours meet the same fields at the same steps. The few that outlast theirs wait for the next round.
    while (waiting_ > 0) {
      const int round = std::exchange(waiting_, 0);
      for (int first = 0; first < round; first += Floats::kCount) {
        const bool is_last = first + Floats::kCount >= round && waiting_ == 0;
        fly(Slots(&queue_[first], round - first), is_last ? 0 : Floats::kCount / 4);
      }
    }
    for (int first = 0; first < count; first += Floats::kCount) depart(first, within(first, count));
  }

 private:
  /// For the vector of rays whose rows `load_rows` reads.
  template <class Load>
  HWY_INLINE void set_seed(const Load& load_rows) {
    if (scene_.geometry.has_blends)
      seed_ = hash_ray(load_rows(rays_.origin), load_rows(rays_.direction.high));
  }

  /// A miss ends at the ray's reach.
  HWY_INLINE Landing fly_straight(const Rays& rays, const TwoFloat3& direction, Where lanes) const {
    Landing end{{rays.reach}, rays.origin, rays.direction, rays.reach};
    if (scene_.geometry.empty()) return end;
    intersect(scene_.geometry, scene_.role, rays, lanes, end.hits, &seed_);
    end.run = end.hits.distance;
    if (const Where is_far = end.hits.found() & (end.run > restart_beyond_); any(is_far)) {
      const Floats skipped = 0.999F * end.run;
      const Rays rest{moved(rays.origin, direction, skipped, Floats3::zero()), rays.direction,
                      rays.reach - skipped};
      Hits hits{};
      intersect(scene_.geometry, scene_.role, rest, is_far, hits, &seed_);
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
    set_seed([&](const auto& rows) HWY_ATTR { return load(rows, first); });
    const Landing end = fly_straight(
        {origin, direction.high, min(contact * kContactOverlap, scene_.reach), from}, direction, lanes);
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
    store_hits(end, [&](const auto& value, auto& row) HWY_ATTR { store(value, row, first); });
    if (scene_.path_stray >= 0) store(0, paths_.count, first);
    if (scene_.fields.is_forward) store(0.0F, ends_.log_index, first);
    if (none(boards)) return;

    store(kEndless, step_, first);
    store(contact, smooth_, first);
    store(0.0F, leg_length_, first);
    store(0.0F, leg_turn_, first);
    if (scene_.path_stray >= 0)
      add_corners(
          paths_, [&](int lane) { return first + lane; }, position - origin, contact, 0.0F, 0.0F,
          boards & (contact > 0));
    enqueue(Ints::counting(first), boards);
  }

  /// Steps until no more than `stragglers` still fly. Lengths count from `straight`, which keeps their
  /// digits.
  HWY_NOINLINE void fly(const Slots& slots, int stragglers) {
    const Floats straight = slots.load(ends_.straight);
    Flights flights{slots.load(ends_.position),
                    slots.load(ends_.direction),
                    select(slots.lanes(), Status::kFlying, Status::kEscaped),
                    slots.load(ends_.length),
                    scene_.reach - straight,
                    slots.load(step_),
                    slots.load(ends_.steps)};
    Floats smooth = slots.load(smooth_);
    const bool are_photons = scene_.fields.is_forward;
    IndexSpan index{are_photons ? slots.load(ends_.log_index) : 0.0F, 0.0F};
    Landing end{{0.0F}, flights.position, flights.direction.high, 0.0F};
    std::optional<PathRecorder> recorder;
    if (scene_.path_stray >= 0)
      recorder.emplace(scene_.path_stray, paths_, slots, slots.load(rays_.origin), slots.load(leg_length_),
                       slots.load(leg_turn_));

    set_seed([&](const auto& rows) HWY_ATTR { return slots.load(rows); });
    Stepper stepper(scene_, scratch_);
    do {
      CurveSegment& curve = stepper.step(flights);
      if (none(curve.lanes)) continue;
      if (!scene_.geometry.empty()) land_on_surfaces(scene_, seed_, smooth, curve, flights, end);
      if (are_photons) stepper.find_index_rise(index.rise);
      if (recorder) recorder->add(curve, straight, index);
      if (are_photons)
        index.start += index.rise - zero_unless(curve.is_kinked & !end.hits.found(), log(curve.jump));
      smooth = zero_unless(!curve.is_kinked, smooth + zero_unless(curve.lanes, curve.size()));
    } while (count_of(flights.are_flying()) > stragglers);

    slots.store(flights.status, ends_.status);
    slots.store(flights.position, ends_.position);
    slots.store(flights.direction, ends_.direction);
    slots.store(flights.length, ends_.length);
    slots.store(flights.steps, ends_.steps);
    slots.store(smooth, smooth_);
    if (are_photons) slots.store(index.start, ends_.log_index);
    if (any(end.hits.found()))
      store_hits(end, [&](const auto& value, auto& row) HWY_ATTR { slots.store(value, row); });
    if (none(flights.are_flying())) return;
    slots.store(flights.step, step_);
    if (recorder) {
      slots.store(recorder->leg_length, leg_length_);
      slots.store(recorder->leg_turn, leg_turn_);
    }
    enqueue(slots.indices(), flights.are_flying());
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
    if (scene_.path_stray >= 0)
      add_corners(
          paths_, [&](int lane) { return first + lane; }, exit - origin, length, load(ends_.log_index, first),
          0.0F, leaves & (steps > 0));

    Where is_hit = nowhere();
    TwoFloat3 position = select(only_came_near, origin, exit);
    if (!scene_.geometry.empty() && any(leaves)) {
      const TwoFloat3 direction = load(ends_.direction, first);
      const Floats overlap = min(0.5F * load(smooth_, first), 1e-4F * flown);
      set_seed([&](const auto& rows) HWY_ATTR { return load(rows, first); });
      const Landing end =
          fly_straight({exit + direction.high * -overlap, direction.high, scene_.reach - length + overlap},
                       direction, leaves);
      is_hit = end.hits.found();
      position = select(is_hit, end.position, position);
      length = select(is_hit, length - overlap + end.hits.distance, length);
      store_hits(end,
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

  template <class Store>
  HWY_INLINE void store_hits(const Landing& end, const Store& put) {
    put(end.hits.primitive.object, ends_.object);
    if (scene_.geometry.empty()) return;
    put(end.hits.primitive.index, ends_.primitive);
    put(end.hits.u, ends_.u);
    put(end.hits.v, ends_.v);
    put(end.approach, ends_.approach);
    put(end.run, ends_.run);
  }

  HWY_INLINE void enqueue(Ints slots, Where lanes) {
    Packer(lanes).store(slots, &queue_[waiting_]);
    waiting_ += count_of(lanes);
  }

  const Tracer::Scene& scene_;
  const RayRows& rays_;
  EndRows& ends_;
  Polylines& paths_;
  float restart_beyond_;
  void* scratch_;
  Bits seed_;  ///< as `intersect` takes it

  Row<int32_t> queue_;  ///< the slots of the rays in flight
  int waiting_ = 0;
  Row<float> step_;                   ///< the next one to try
  Row<float> smooth_;                 ///< the length since the ray's last kink
  Row<float> leg_length_, leg_turn_;  ///< see PathRecorder
};

}  // namespace

void trace_wave(Tracer& tracer, int count, float restart_beyond, void* scratch) {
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
            .most_steps = float(settings.most_steps),
            .reach = float(settings.reach),
            .flatness = float(0.25 * settings.tolerance),
            .path_stray = float(settings.path_stray.value_or(-1))},
      scratch_(scene.fields.field_count * kScratchBytesAField) {}

void Tracer::trace(int count, float restart_beyond) {
  FIELDBAKE_DISPATCH(trace_wave)(*this, count, restart_beyond, scratch_.data());
}

}  // namespace fieldbake
#endif
