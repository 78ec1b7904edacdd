// Where a step of a bent ray meets the geometry.

/// A ray's arrival at a surface.
struct Landing {
  Hits hits;
  TwoFloat3 position;
  Floats3 approach;  ///< see EndRows
  Floats run;
};

/// No less than the distance from the whole curve to its chord; a part of it has less, by the square.
HWY_INLINE Floats sagitta_of(const CurveSegment& curve) {
  // The second derivative is a cubic, which stays within its Bernstein coefficients.
  const auto& c = curve.arc.c;
  const Floats share = curve.share, share2 = share * share;
  const Floats3 a = c[1] * 2.0F, b = c[2] * (2 * share), d = c[3] * (4 * share2),
                e = c[4] * (20 * share2 * share);
  const Floats3 second = a + b, third = second + b + d, last = a + (b + d) * 3.0F + e;
  const Floats most = max(max(dot(a, a), dot(second, second)), max(dot(third, third), dot(last, last)));
  return sqrt(most) * curve.arc.scale * share2 * 0.125F;
}

/// Each lane halves its curve wherever it is near a surface, until it is flat enough for chords to decide.
/// Rays that hit something end there, and so do their curves. `smooth` is their length since their last
/// kink.
HWY_NOINLINE inline void land_on_surfaces(const Tracer::Scene& scene, const Bits& seed, const Floats& smooth,
                                          CurveSegment& curve, RayStates& rays, Landing& end) {
  constexpr int kPieces = 1024;  // floats could not tell finer ones from their curve
  const Arc& arc = curve.arc;
  const Floats whole_sagitta = sagitta_of(curve), size_in_all = curve.size(),
               flatness = scene.flatness * min(size_in_all, 1.0F);
  const Floats piece = curve.share * (1.0F / kPieces);
  Ints at = 0, width = kPieces;
  for (Where lanes = curve.lanes & (size_in_all > 0); any(lanes); lanes = lanes & below(at, kPieces)) {
    const Floats t = to_floats(at) * piece, span = to_floats(width) * piece;
    const Floats3 from = arc.offset(t), chord = arc.offset(t + span) - from, direction = unit(chord);
    const Floats size = dot(chord, direction),
                 sagitta = whole_sagitta * square(to_floats(width) * (1.0F / kPieces));
    // Chords overlap, or a surface right at a joint could be missed from both sides.
    const Floats overlap = min(0.125F * size, 0.5F * (smooth + arc.scale * t));
    const Rays chords{curve.start + (from - direction * overlap), direction,
                      overlap + size + 4e-6F * size_in_all};

    Where passed = lanes & (sagitta > flatness) & below(1, width);
    if (any(passed)) {
      Where near = passed;
      keep_near(scene.geometry, scene.role, chords, sagitta, near);
      width = select_ints(near, shift_right<1>(width), width);
      passed = passed & !near;
    } else {
      Hits hits{};
      intersect(scene.geometry, scene.role, chords, lanes, hits, &seed);
      if (const Where found = hits.found(); any(found)) {
        const Floats share = t + span * clamp((hits.distance - overlap) / size, 0.0F, 1.0F);
        end.hits = select(found, hits, end.hits);
        end.approach = select(found, direction, end.approach);
        end.run = select(found, hits.distance, end.run);
        curve.share = select(found, share, curve.share);
        rays.status = select(found, Status::kHit, rays.status);
        rays.position = select(found, chords.origin + direction * hits.distance, rays.position);
        rays.direction = select(found, TwoFloat3{unit(arc.heading(share)), Floats3::zero()}, rays.direction);
        rays.length = select(found, curve.start_length + arc.scale * share, rays.length);
        lanes = lanes & !found;
      }
      passed = lanes;
    }
    // On to the largest piece that starts where this one ended.
    at = select_ints(passed, at + width, at);
    width = select_ints(passed, at & (0 - at), width);
  }
}
