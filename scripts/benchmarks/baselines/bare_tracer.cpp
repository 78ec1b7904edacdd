// The least that could trace scenes/wells.yaml and scenes/black-hole.yaml: Dormand-Prince 5(4) on the CPU's
// widest lanes, with the fields compiled in, steps that end on their edges, and neither shading nor files.
// Usage: bare_tracer wells|black-hole TOLERANCE. Prints the mean final direction.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <experimental/simd>
#include <numbers>
#include <string_view>

namespace {

using Floats = std::experimental::native_simd<float>;
using Mask = Floats::mask_type;

struct Vector {
  Floats x = 0, y = 0, z = 0;
};

Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vector operator*(const Vector& a, Floats s) { return {a.x * s, a.y * s, a.z * s}; }
Floats dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vector unit(const Vector& a) { return a * (1 / sqrt(dot(a, a))); }

Floats select(Mask mask, Floats yes, Floats no) {
  where(mask, no) = yes;
  return no;
}

Vector select(Mask mask, const Vector& yes, const Vector& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

Floats least(Floats a, Floats b) { return select(a < b, a, b); }
Floats greatest(Floats a, Floats b) { return select(a > b, a, b); }

/// What `room` gives for a ray that has ended.
constexpr float kEnded = 1e9F;

class Wells {
 public:
  /// How far each ray may go before it meets an edge. Also notes which wells `acceleration` must sum.
  Floats room(const Vector& p, const Vector& v) {
    constexpr float kOnEdge = 1e-3F;
    Floats nearest = kEnded;
    entered_ = 0;
    for (const Well& well : kWells) {
      const Vector to_centre = well.centre() - p;
      const Floats along = dot(to_centre, v);
      const Floats half_chord2 = well.outer * well.outer + along * along - dot(to_centre, to_centre);
      const Mask crosses = half_chord2 > 0;
      if (none_of(crosses)) continue;
      const Floats half_chord = sqrt(abs(half_chord2)), entry = along - half_chord, exit = along + half_chord;
      const Mask ahead = crosses && exit > kOnEdge, inside = ahead && entry <= kOnEdge;
      where(ahead, nearest) = least(nearest, select(inside, exit, entry));
      if (any_of(inside)) active_[entered_++] = {&well, select(inside, well.amplitude, 0)};
    }
    return nearest;
  }

  Vector acceleration(const Vector& p) const {
    Vector sum;
    for (int i = 0; i < entered_; ++i) {
      const auto& [well, amplitude] = active_[i];
      const Vector outward = p - well->centre();
      const Floats r = sqrt(dot(outward, outward) + 1e-12F);
      const Floats u = least(greatest((r - well->inner) * well->per_width, 0), 1);
      sum = sum + outward * (amplitude * falloff(well->curve, u) / r);
    }
    return sum;
  }

 private:
  enum Curve { kLinear, kSquare, kDecay, kHump };

  struct Well {
    float x, y, z, outer, amplitude;
    Curve curve = kLinear;
    float inner = 0, per_width = 1 / (outer - inner);

    Vector centre() const { return {x, y, z}; }
  };

  struct Active {
    const Well* well;
    Floats amplitude;  ///< 0 for rays outside it
  };

  static Floats falloff(Curve curve, Floats u) {
    if (curve == kLinear) return 1 - u;
    if (curve == kSquare) return (1 - u) * (1 - u);
    if (curve == kHump) return 4 * u * (1 - u);
    // exp(-3u), from its series about the middle of u's range.
    const Floats x = 0.375F - 0.75F * u;
    Floats root = 1.0F / 720;
    for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) root = root * x + term;
    root *= root;
    return root * root * 0.22313016F;
  }

  static const std::array<Well, 12> kWells;
  std::array<Active, 12> active_;
  int entered_ = 0;
};

const std::array<Wells::Well, 12> Wells::kWells{{{-4.1, 1.6, 0.5, 2.2, -0.30},
                                                 {-1.5, 1.9, -1.2, 2.0, 0.25},
                                                 {1.4, 1.5, 1.1, 2.4, -0.40, kSquare},
                                                 {4.2, 1.8, -0.6, 2.1, 0.35, kSquare},
                                                 {-4.3, -1.7, -1.0, 2.3, 0.30, kDecay},
                                                 {-1.3, -1.4, 0.9, 2.2, -0.45, kDecay},
                                                 {1.6, -1.8, -0.4, 2.0, -0.30, kHump},
                                                 {4.0, -1.5, 1.3, 2.4, 0.20, kHump},
                                                 {-2.8, 0.1, -3.0, 2.5, -0.25, kLinear, 0.5},
                                                 {0.1, 0.2, 2.8, 1.8, -0.20, kSquare},
                                                 {2.9, -0.1, -2.7, 2.5, 0.25, kLinear, 0.5},
                                                 {0.0, 0.0, -4.5, 3.0, -0.15}}};

/// Of unit mass, in isotropic coordinates.
struct BlackHole {
  /// A ray heading inward inside the photon sphere, at 1.87, cannot come back.
  static Floats room(const Vector& p, const Vector& v) {
    const Floats r = sqrt(dot(p, p));
    const Mask outward = dot(p, v) > 0;
    return select((outward && r > 110) || (!outward && r < 1.5F), kEnded, 0.6F * r);
  }

  /// The gradient of ln((1 + 1/2r)^3 / (1 - 1/2r)).
  static Vector acceleration(const Vector& p) {
    const Floats r2 = dot(p, p);
    return p * ((0.5F - 2 * sqrt(r2)) / (r2 * (r2 - 0.25F)));
  }
};

/// Dormand and Prince (1980). The last stage is the step's result.
constexpr int kStages = 7;
constexpr float kTableau[kStages][kStages]{
    {},
    {1. / 5},
    {3. / 40, 9. / 40},
    {44. / 45, -56. / 15, 32. / 9},
    {19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
    {9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
    {35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84}};
constexpr float kError[kStages]{71. / 57600,      0,         -71. / 16695, 71. / 1920,
                                -17253. / 339200, 22. / 525, -1. / 40};

Vector weighted(const float* weights, const Vector* terms, int count) {
  Vector sum = terms[0] * weights[0];
#pragma GCC unroll 8
  for (int i = 1; i < count; ++i) {
    if (weights[i] != 0) sum = sum + terms[i] * weights[i];
  }
  return sum;
}

template <class Field>
[[gnu::flatten]] Vector final_direction(Field& field, Vector p, Vector v, float tolerance) {
  Floats wish = 1;
  for (int steps = 0; steps < 2000; ++steps) {
    const Floats room = field.room(p, v);
    const Mask going = room < kEnded;
    if (none_of(going)) break;
    const Floats h = least(wish, room);

    Vector end, headings[kStages], turns[kStages];
#pragma GCC unroll 8
    for (int s = 0; s < kStages; ++s) {
      end = s == 0 ? p : p + weighted(kTableau[s], headings, s) * h;
      headings[s] = s == 0 ? v : v + weighted(kTableau[s], turns, s) * h;
      const Vector a = field.acceleration(end);
      turns[s] = a - headings[s] * dot(a, headings[s]);
    }

    const Vector slip = weighted(kError, turns, kStages);
    const Floats error = sqrt(dot(slip, slip)) * h * (1 / tolerance);
    const Mask accepted = going && (error <= 1 || h < 1e-4F);
    p = select(accepted, end, p);
    v = select(accepted, unit(headings[kStages - 1]), v);
    const Floats next = h * least(greatest(0.85F / sqrt(sqrt(error + 1e-9F)), 0.2F), 8);
    // A step cut short by an edge says nothing against the longer one that was wanted.
    wish = select(accepted && room < wish, greatest(wish, next), next);
  }
  return v;
}

/// Through a camera on the z axis that looks at the origin, in packets four pixels wide.
template <class Field>
void trace_picture(int width, int height, double fov, float distance, float tolerance) {
  constexpr int kAcross = 4, kDown = Floats::size() / kAcross;
  const float pixel = 2 * std::tan(fov * std::numbers::pi / 360) / height;
  const Floats column([](int lane) { return float(lane % kAcross) + 0.5F; });
  const Floats row([](int lane) { return std::floor(float(lane) / kAcross) + 0.5F; });
  Field field;
  std::array<double, 3> sum{};
  for (int y = 0; y < height; y += kDown) {
    Vector strip;
    for (int x = 0; x < width; x += kAcross) {
      const Vector v{(column + (x - 0.5F * width)) * pixel, ((0.5F * height - y) - row) * pixel, -1};
      strip = strip + final_direction(field, {0, 0, distance}, unit(v), tolerance);
    }
    sum = {sum[0] + reduce(strip.x), sum[1] + reduce(strip.y), sum[2] + reduce(strip.z)};
  }
  for (const double total : sum) std::printf("%.7f\n", total / width / height);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const float tolerance = std::strtof(argv[2], nullptr);
  if (std::string_view(argv[1]) == "wells") {
    trace_picture<Wells>(1920, 1080, 30, 12, tolerance);
  } else {
    trace_picture<BlackHole>(1024, 1024, 18, 100, tolerance);
  }
}
