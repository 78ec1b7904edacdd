// Light round a spinning black hole, in units of its mass. The scene's radius q is quasi-isotropic: Boyer and
// Lindquist's r is q + 1 + (1 - a^2) / 4q.

/// A ray of unit energy, which runs forward in time past a hole of spin `a` about `axis`.
struct KerrRay {
  Floats q2, r, root_delta;  ///< Delta is r^2 - 2 r + a^2
  Floats sin2;               ///< of the angle from the axis
  Floats3 around;            ///< the axis, crossed with the position
  Floats pace;      ///< its coordinate speed, on the affine parameter that makes its equation simplest
  Floats momentum;  ///< L, about the axis

  HWY_INLINE KerrRay(const Floats3& position, const Floats3& heading, const Floats3& axis, float a)
      : q2(max(dot(position, position), 0.2525F * (1 - a * a))), around(cross(axis, position)) {
    const Floats q = sqrt(q2), inverse = 1 / q, inner = 0.25F * (1 - a * a) * inverse;
    r = q + 1 + inner;
    root_delta = q - inner;
    sin2 = dot(around, around) * square(inverse);
    const Floats swirl = dot(around, heading) * inverse, delta = square(root_delta);
    const Floats sigma = r * r + a * a * (1 - sin2), depth = 2 * r / sigma;
    // Within the ergosphere a direction has two rays, of which this one has positive energy.
    const Floats root = sqrt(max(delta - a * a * (sin2 - swirl * swirl), 1e-6F * delta));
    const Floats time = (sigma + square(a * swirl) * (1 + depth)) / (root + depth * a * swirl);
    const Floats inverse_root = 1 / root;
    pace = sigma * inverse * inverse_root;
    momentum = ((sigma + a * a * sin2 * (1 + depth)) * swirl - depth * a * sin2 * time) * inverse_root;
  }

  /// A pull toward the centre, as of an index that depends on L, and the forces of a frame that turns.
  HWY_INLINE Floats3 accel(const Floats3& position, const Floats3& heading, const Floats3& axis,
                           float a) const {
    const Floats inverse_q2 = 1 / q2, inverse_root = 1 / root_delta;
    const Floats potential = (r * r + a * a - a * momentum) * inverse_root, slope = (r - 1) * inverse_root;
    const Floats inward = potential * (2 * r - potential * (slope + 1)) + 2 * a * (a * sin2 - momentum);
    const Floats turning = a * (2 * r - a * momentum) * square(inverse_root) * inverse_q2;
    const Floats shear = 2 * inverse_q2 * (a * inverse_root * inverse_q2 - turning * (slope + 1));
    const Floats3 force =
        position * (inward * square(inverse_q2)) +
        cross(axis, heading * (2 * pace * turning) + around * (square(a * inverse_q2) - square(turning))) +
        around * (shear * pace * dot(position, heading));
    return force * (1 / square(pace));
  }
};

/// Schwarzschild's index in isotropic coordinates, where the horizon's radius is `m` times the point's.
HWY_INLINE Floats isotropic_index(Floats m) { return (1 + m) * (1 + m) * (1 + m) / (1 - m); }
