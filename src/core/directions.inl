// Frames about an axis, and the maps that spread samples over disks and cones.

inline constexpr float kPiF = std::numbers::pi_v<float>;

/// A point of the unit square.
struct Sample2 {
  Floats u = 0.5F, v = 0.5F;
};

/// At unit length however short or long it is; zero if it has no length.
HWY_INLINE Floats3 unit(const Floats3& a) {
  const Floats3 scaled = a * (1.0F / max(largest(abs(a)), 1e-37F));
  return scaled * (1.0F / max(length(scaled), 1e-18F));
}

/// Right-handed axes whose third is a given unit vector (Duff et al., 2017).
struct Basis {
  Floats3 x, y, z;

  HWY_INLINE explicit Basis(const Floats3& axis) : z(axis) {
    const Floats sign = select(axis.z < 0, -1.0F, 1.0F), a = -1.0F / (sign + axis.z), b = axis.x * axis.y * a;
    x = {1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x};
    y = {b, sign + axis.y * axis.y * a, -axis.y};
  }

  HWY_INLINE Floats3 to_world(const Floats3& v) const { return x * v.x + y * v.y + z * v.z; }
  HWY_INLINE Floats3 to_local(const Floats3& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
};

/// Evenly over the unit disk in z = 0, with the square's middle at its centre (Shirley and Chiu, 1997).
HWY_INLINE Floats3 sample_disk(const Sample2& sample) {
  const Floats a = 2 * sample.u - 1, b = 2 * sample.v - 1;
  const Where wide = abs(a) > abs(b);
  const Floats radius = select(wide, a, b);
  // The angle is within an eighth of a turn, where short series are enough.
  const Floats x = zero_unless(abs(radius) > 0, select(wide, b, a) / radius) * (kPiF / 4);
  const Floats sin = x * series::polynomial(x * x, series::terms<float, 4>(1, 2, -1, true));
  const Floats cos = series::polynomial(x * x, series::terms<float, 5>(0, 2, -1, true));
  return {radius * select(wide, cos, sin), radius * select(wide, sin, cos), 0.0F};
}

/// About +z, with the pdf z / pi.
HWY_INLINE Floats3 sample_cosine(const Sample2& sample) {
  const Floats3 p = sample_disk(sample);
  return {p.x, p.y, sqrt(max(1 - p.x * p.x - p.y * p.y, 1e-12F))};
}

/// 1 - cos, of a cone that is at most a hemisphere, without the cancellation in a narrow one.
HWY_INLINE Floats cone_depth(Floats sin2) { return sin2 / (1 + sqrt(max(1 - sin2, 0.0F))); }

/// Evenly over a cone about `axis`, with the pdf 1 / (2 pi depth).
HWY_INLINE Floats3 sample_cone(const Floats3& axis, Floats depth, const Sample2& sample) {
  const Floats3 disk = sample_disk(sample);
  const Floats drop = depth * (disk.x * disk.x + disk.y * disk.y), widen = sqrt(depth * max(2 - drop, 0.0F));
  return Basis(axis).to_world({disk.x * widen, disk.y * widen, 1 - drop});
}

HWY_INLINE Floats3 reflect(const Floats3& direction, const Floats3& normal) {
  return direction - normal * (2 * dot(direction, normal));
}

/// Veach's weight, for a sample drawn with `pdf` that another technique would draw with `other`.
HWY_INLINE Floats power_heuristic(Floats pdf, Floats other) {
  return 1.0F / (1 + square(min(other / max(pdf, 1e-37F), 1e18F)));
}
