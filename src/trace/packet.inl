// A vector of a wave's rays, while they step among the fields.

/// What a ray in flight keeps while it waits, beside its row of EndRows.
struct RayStateRows {
  Row<float> step, ideal;           ///< as in RayStates
  Row<float> smooth;                ///< the length since the ray's last kink
  Row<float> leg_length, leg_turn;  ///< see PolylineRecorder
};

/// As `intersect` takes it, for the rays whose rows `load_rows` reads.
template <class Load>
HWY_INLINE Bits seed_of_rays(const Tracer& tracer, const Load& load_rows) {
  if (!tracer.scene.geometry.has_blends) return 0U;
  return hash_ray(load_rows(tracer.rays.origin), load_rows(tracer.rays.direction.high));
}

template <class Store>
HWY_INLINE void store_hits(const Landing& end, Tracer& tracer, const Store& put) {
  EndRows& ends = tracer.ends;
  put(end.hits.primitive.object, ends.object);
  if (tracer.scene.geometry.empty()) return;
  put(end.hits.primitive.index, ends.primitive);
  put(end.hits.u, ends.u);
  put(end.hits.v, ends.v);
  put(end.approach, ends.approach);
  put(end.run, ends.run);
}

/// Its lengths count from EndRows::straight, which keeps their digits.
class Packet {
 public:
  Packet(Tracer& tracer, RayStateRows& rows, const Slots& own, void* scratch)
      : slots(own),
        rays{slots.load(tracer.ends.position),
             slots.load(tracer.ends.direction),
             select(slots.lanes(), Status::kFlying, Status::kEscaped),
             slots.load(tracer.ends.length),
             tracer.scene.reach - slots.load(tracer.ends.straight),
             slots.load(rows.step),
             slots.load(rows.ideal),
             slots.load(tracer.ends.steps)},
        stepper(tracer.scene, scratch),
        tracer_(tracer),
        rows_(rows),
        straight_(slots.load(tracer.ends.straight)),
        smooth_(slots.load(rows.smooth)),
        index_{tracer.scene.fields.is_forward ? slots.load(tracer.ends.log_index) : 0.0F, 0.0F},
        seed_(seed_of_rays(tracer, [&](const auto& row) HWY_ATTR { return own.load(row); })),
        end_{{0.0F}, rays.position, rays.direction.high, 0.0F} {
    if (tracer.scene.polyline_stray >= 0)
      recorder_.emplace(tracer.scene.polyline_stray, tracer.polylines, slots, slots.load(tracer.rays.origin),
                        slots.load(rows.leg_length), slots.load(rows.leg_turn));
  }
  Packet(const Packet&) = delete;

  /// The last phase of a step, with all that happens along it.
  HWY_INLINE void move() {
    const Tracer::Scene& scene = tracer_.scene;
    CurveSegment& curve = stepper.move(rays);
    if (none(curve.lanes)) return;
    const bool are_photons = scene.fields.is_forward;
    if (!scene.geometry.empty()) land_on_surfaces(scene, seed_, smooth_, curve, rays, end_);
    if (are_photons) stepper.find_index_rise(index_.rise);
    if (recorder_) recorder_->add(curve, straight_, index_);
    if (are_photons)
      index_.start += index_.rise - zero_unless(curve.is_kinked & !end_.hits.found(), log(curve.jump));
    smooth_ = zero_unless(!curve.is_kinked, smooth_ + zero_unless(curve.lanes, curve.size()));
  }

  /// Writes the rays back to their rows.
  HWY_INLINE void store() const {
    EndRows& ends = tracer_.ends;
    slots.store(rays.status, ends.status);
    slots.store(rays.position, ends.position);
    slots.store(rays.direction, ends.direction);
    slots.store(rays.length, ends.length);
    slots.store(rays.steps, ends.steps);
    slots.store(smooth_, rows_.smooth);
    if (tracer_.scene.fields.is_forward) slots.store(index_.start, ends.log_index);
    if (any(end_.hits.found()))
      store_hits(end_, tracer_, [&](const auto& value, auto& row) HWY_ATTR { slots.store(value, row); });
    if (none(rays.are_flying())) return;
    slots.store(rays.step, rows_.step);
    slots.store(rays.ideal, rows_.ideal);
    if (!recorder_) return;
    slots.store(recorder_->leg_length, rows_.leg_length);
    slots.store(recorder_->leg_turn, rows_.leg_turn);
  }

  const Slots slots;
  RayStates rays;
  Stepper stepper;

 private:
  Tracer& tracer_;
  RayStateRows& rows_;
  Floats straight_, smooth_;
  IndexSpan index_;
  Bits seed_;
  Landing end_;
  std::optional<PolylineRecorder> recorder_;
};
