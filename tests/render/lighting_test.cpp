// Emitters, lamps and multiple scattering, against closed forms and integrals of their own.
#include <fmt/core.h>

#include "support/catch.h"
#include "support/pictures.h"

namespace fieldbake {
namespace {

/// The irradiance at the origin of a floor, which is seen from just above.
double irradiance(const std::string& scene, int samples = 256, std::vector<std::string> settings = {}) {
  settings.insert(settings.end(),
                  {"camera={type: orthographic, height: 1e-5, position: [0, 1e-3, 0]}",
                   "objects.floor={shape: plane, material: {color: 0.5}}", "render.size=[1, 1]",
                   "render.bounces=1", fmt::format("render.samples={}", samples)});
  return TestWorld(scene, settings).centre() * 2 * kPi;
}

/// Along the ray from (0, 0, 5) through the origin.
double seen(const std::string& scene, int samples, std::vector<std::string> settings = {},
            Pass pass = Pass::kColor) {
  settings.insert(settings.end(), {"camera={type: orthographic, height: 1e-5}", "render.size=[1, 1]",
                                   fmt::format("render.samples={}", samples)});
  return TestWorld(scene, settings).centre(pass);
}

template <class Function>
double integral(double from, double to, int steps, const Function& f) {
  double sum = 0;
  for (int i = 0; i < steps; ++i) sum += f(from + (to - from) * (i + 0.5) / steps);
  return sum * (to - from) / steps;
}

/// Under the middle of a square of radiance 1, whose half side is `ratio` times its height.
double under_square(double ratio) {
  const double s = ratio / std::hypot(1, ratio);
  return 4 * s * std::atan(s);
}

struct Hall {
  std::string lights = "lights:\n";
  std::vector<Vec3> places;

  explicit Hall(int count) {
    for (int i = 0; i < count; ++i) {
      const Vec3 p = places.emplace_back(Vec3{i * 37 % 41 - 20.25, 0.5 + i % 3, i * 11 % 29 - 14.0});
      lights += fmt::format("  l{}: {{type: point, position: [{}, {}, {}]}}\n", i, p.x, p.y, p.z);
    }
  }
};

}  // namespace

TEST_CASE("a few samples find a small glowing sphere, disk, panel or box") {
  const auto glowing = [](const std::string& shape) {
    return irradiance("objects: {lamp: {material: {type: emissive, intensity: 100}, shape: " + shape + "}}",
                      64) /
           100;
  };
  CHECK(glowing("sphere, radius: 0.05, position: [3, 4, 0]") == Approx(kPi * 1e-4 * 0.8).epsilon(2e-3));
  CHECK(glowing("disk, radius: 0.1, position: [0, 2, 0]") == Approx(kPi * 0.01 / 4.01).epsilon(2e-3));
  CHECK(glowing("plane, size: [0.2, 0.2], position: [0, 2, 0]") == Approx(under_square(0.05)).epsilon(2e-3));
  CHECK(glowing("box, size: 0.2, position: [0, 2.1, 0]") == Approx(under_square(0.05)).epsilon(2e-3));
}

TEST_CASE("emitters are blocked by what is visible, and an invisible one lights nothing") {
  const std::string scene =
      "objects: {lamp: {shape: disk, position: [0, 2, 0], material: {type: emissive}},\n"
      "          roof: {shape: disk, radius: 5, position: [0, 1, 0], material: {color: 0}}}";
  CHECK(irradiance(scene, 64, {"objects.roof.shadow=false"}) == 0);
  CHECK(irradiance(scene, 1024, {"objects.roof.visible=false"}) == Approx(kPi / 5).epsilon(0.01));
  CHECK(irradiance(scene, 64, {"objects.roof.visible=false", "objects.lamp.visible=false"}) == 0);
}

TEST_CASE("an area light gives its form factor from one side, and the camera does not see it") {
  const std::string panel =
      "lights: {l: {type: area, position: [0, 2, 0], direction: [0, -1, 0], intensity: 3}}";
  const int samples = GENERATE(1, 1024);
  CHECK(irradiance(panel, samples, {"lights.l.radius=1"}) == Approx(3 * kPi / 5).epsilon(0.01));
  CHECK(irradiance(panel, samples, {"lights.l.size=[2, 2]"}) == Approx(3 * under_square(0.5)).epsilon(0.01));
  CHECK(irradiance(panel, samples, {"lights.l.direction=[0, 1, 0]"}) == 0);
  CHECK(seen("lights: {l: {type: area, position: [0, 0, 0], direction: [0, 0, 1]}}", samples) == 0);
}

TEST_CASE("an emitter's light through a field is neither lost nor counted twice") {
  // A Luneburg lens makes all rays from a point of its rim parallel, so a disk of its own size fills the sky
  // there.
  const std::string disk =
      "objects: {lamp: {shape: disk, radius: 1.01, position: [0, 6, 0], material: {type: emissive}}}\n";
  CHECK(irradiance(disk + "fields: {f: {type: luneburg, position: [0, 0.9999, 0]}}", 1024) ==
        Approx(kPi).epsilon(0.01));
  // A field of no strength covers half of the disk.
  CHECK(irradiance(disk + "fields: {f: {type: radial, amplitude: 0, outer_radius: 2, position: [2, 3, 0]}}",
                   65536) == Approx(kPi * square(1.01) / (square(1.01) + 36)).epsilon(0.01));
}

TEST_CASE("a flame lights a floor by what each of its chords gives off") {
  const double expected = integral(0, std::asin(0.1), 1000, [](double angle) {
    const double chord = 2 * std::sqrt(0.09 - square(3 * std::sin(angle)));
    return 50 * (1 - std::exp(-2 * chord)) * kPi * std::sin(2 * angle);
  });
  CHECK(irradiance(
            "fog: {volumes: {v: {position: [0, 3, 0], radius: 0.3, density: 2, albedo: 0, emission: 50}}}",
            1024) == Approx(expected).epsilon(0.01));
}

TEST_CASE("lamps picked by the tree add up to all of them, and one sample takes all") {
  const Hall hall(300);
  double on_floor = 0, in_fog = 0;
  for (const Vec3 p : hall.places) {
    on_floor += p.y / std::pow(length(p), 3);
    in_fog += integral(0, 20, 2000, [&](double s) {
      const double d = length(p - Vec3{0, 0, 5 - s});
      return 0.05 / (4 * kPi * d * d) * std::exp(-0.05 * (s + d));
    });
  }
  const std::string fog = "fog: {density: 0.05, distance: 20}";
  CHECK(irradiance(hall.lights, 1) == Approx(on_floor).epsilon(1e-5));
  CHECK(irradiance(hall.lights, 4096) == Approx(on_floor).epsilon(0.01));
  CHECK(seen(hall.lights + fog, 1) == Approx(in_fog).epsilon(2e-3));
  CHECK(seen(hall.lights + fog, 16384) == Approx(in_fog).epsilon(0.01));
}

TEST_CASE("suns and lamps with a size show in mirrors and through glass, however smooth") {
  const std::string mirror =
      "objects: {m: {shape: plane, rotation: [90, 0, 0], material: {type: pbr, color: 1, metallic: 1}}}\n";
  const std::string sun = "lights: {l: {type: sun, direction: [0, 0, -1], angle: 10}}";
  const double sun_radiance = 1 / (kPi * square(std::sin(radians(5))));
  for (const double roughness : {0.0, 0.019, 0.021, 0.05}) {
    const std::string smooth = fmt::format("objects.m.material.roughness={}", roughness);
    INFO(smooth);
    CHECK(seen(mirror + sun, 256, {smooth}) == Approx(sun_radiance).epsilon(0.01));
    CHECK(seen(mirror + "lights: {l: {type: point, position: [0, 0, 7], radius: 0.5}}", 256, {smooth}) ==
          Approx(4 / kPi).epsilon(0.01));
    CHECK(seen(mirror + "lights: {l: {type: area, position: [0, 0, 7], direction: [0, 0, -1], intensity: 3}}",
               256, {smooth}) == Approx(3).epsilon(0.01));
  }
  for (const char* shadow : {"objects.slab.shadow=true", "objects.slab.shadow=false"}) {
    CHECK(seen("objects: {slab: {shape: box, material: {type: glass}}}\n" + sun, 8192,
               {shadow, "lights.l.direction=[0, 0, 1]"}) == Approx(sun_radiance * 0.96 / 1.04).epsilon(5e-3));
  }
}

TEST_CASE("pbr under a low sun is near glTF's formula") {
  const Vec3 light = normalize({-1, 0, 0.176}), half = normalize(light + Vec3{0, 0, 1});
  const double alpha2 = std::pow(0.7, 4), fresnel = 0.04 + 0.96 * std::pow(1 - half.z, 5);
  const double facets = alpha2 / (kPi * square(half.z * half.z * (alpha2 - 1) + 1));
  const double visibility = 1 / (2 * (light.z + std::sqrt(alpha2 + (1 - alpha2) * light.z * light.z)));
  CHECK(seen("objects: {m: {shape: plane, rotation: [90, 0, 0], material: {type: pbr, color: 0.5, roughness: "
             "0.7}}}\n"
             "lights: {l: {type: sun, direction: [1, 0, -0.176]}}",
             1) ==
        Approx(((1 - fresnel) * 0.5 / kPi + fresnel * facets * visibility) * light.z).epsilon(0.05));
}

TEST_CASE("a white cloud under a white sky vanishes") {
  const std::string cloud = GENERATE("radius: 1, density: 3", "bake: b, density: 8");
  const std::string scene =
      "environment: {color: 1}\nbakes: {b: {type: noise, size: [12, 12, 12], bounds: {min: [-1, -1, -1], "
      "max: [1, 1, 1]}}}\n"
      "fog: {bounces: 256, anisotropy: 0.6, volumes: {v: {" +
      cloud + "}}}";
  CHECK(seen(scene, 8192) == Approx(1).epsilon(0.01));
  CHECK(seen(scene, 16, {"fog.bounces=0"}) < 0.9);
}

TEST_CASE("one bounce lets the sky light smoke") {
  const double scattered = integral(0, 2, 200, [](double s) {
    const double from_sky = integral(-1, 1, 200, [&](double c) {
      const double r = 1 - s, way_out = -r * c + std::sqrt(1 - r * r * (1 - c * c));
      return 0.5 * std::exp(-1.5 * way_out);
    });
    return 0.8 * 1.5 * std::exp(-1.5 * s) * from_sky;
  });
  const std::string scene =
      "{environment: {color: 1}, fog: {bounces: 1, volumes: {v: {density: 1.5, albedo: 0.8}}}}";
  CHECK(seen(scene, 8192) == Approx(scattered + std::exp(-3)).epsilon(5e-3));
  CHECK(seen(scene, 8192, {}, Pass::kInscatter) == Approx(scattered).epsilon(5e-3));
  CHECK(seen(scene, 64, {"environment.color=0", "fog.ambient=1", "fog.bounces=4"}) ==
        Approx(0.8 * (1 - std::exp(-3))));
}

TEST_CASE("a glowing sphere lights fog as a lamp of its intensity does") {
  const std::string fog = "fog: {bounces: 1, volumes: {v: {density: 0.5, albedo: 0.02}}}\n";
  CHECK(
      seen(fog +
               "objects: {o: {shape: sphere, radius: 0.05, position: [0, 2, 0], material: {type: emissive}}}",
           2048) ==
      Approx(kPi * 0.0025 *
             seen(fog + "lights: {l: {type: point, position: [0, 2, 0]}}", 1, {"fog.bounces=0"}))
          .epsilon(0.01));
}

TEST_CASE("a sunlit cloud matches a fine integral of its grid") {
  const std::string scene = R"yaml(
lights: {sun: {type: sun, direction: [-1, -1, -0.4]}}
bakes:
  n: {type: noise, size: [64, 64, 64], bounds: {min: [-1, -1, -1], max: [1, 1, 1]}, frequency: 4}
  b: {type: math, expr: "clamp((0.7 - length(p) + 0.2 * n) * 8, 0, 1)"}
fog: {volumes: {v: {bake: b, density: 9}}})yaml";
  const GridPtr grid = bake_text(scene, "b");
  const auto density = [&](Vec3 p) {
    const Vec3 cell = (p + Vec3::all(1)) * 32 - Vec3::all(0.5);
    if (smallest(cell) < 0 || largest(cell) >= 63) return 0.0;
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const int x = int(cell.x) + corner % 2, y = int(cell.y) + corner / 2 % 2, z = int(cell.z) + corner / 4;
      const Vec3 weights = Vec3::all(1) - abs(cell - Vec3{double(x), double(y), double(z)});
      sum += weights.x * weights.y * weights.z * grid->values[(z * 64 + y) * 64 + x];
    }
    return 9 * sum;
  };
  const Vec3 to_sun = normalize({1, 1, 0.4});
  for (const auto& [x, y] : {std::pair(0.1, 0.3), {-0.3, -0.1}, {0.45, -0.2}}) {
    double depth = 0;
    const double expected = integral(0, 2, 500, [&, x = x, y = y](double s) {
      const Vec3 p{x, y, 1 - s};
      const double sigma = density(p), before = std::exchange(depth, depth + sigma * 0.004);
      if (sigma == 0) return 0.0;
      return sigma / (4 * kPi) * std::exp(-(before + depth) / 2 - integral(0, 2, 200, [&](double t) {
               return density(p + to_sun * t);
             }));
    });
    for (const int samples : {1, 4096}) {
      INFO(x << ", " << samples << " samples");
      CHECK(seen(scene, samples, {fmt::format("fog.volumes.v.position=[{}, {}, 0]", -x, -y)}) ==
            Approx(expected).epsilon(0.01));
    }
  }
}

TEST_CASE("black bodies have their known colours, and flames follow Planck's law") {
  const auto color_of = [](const std::string& scene) {
    const Grid picture = TestWorld(scene, {"render.size=[1, 1]", "render.samples=1"}).render();
    return Vec3{picture.values[0], picture.values[1], picture.values[2]};
  };
  // The CIE's illuminant A is a black body at 2856 K.
  const Vec3 tungsten = color_of("environment: {color: {kelvin: 2856}}");
  CHECK(length(tungsten - Vec3{1.845, 0.826, 0.233}) < 0.02);
  CHECK(luminance(color_of("environment: {color: {kelvin: 1500}}")) == Approx(1).epsilon(1e-4));

  const auto flame = [&](double value) {
    return color_of(
        fmt::format("bakes: {{t: {{type: math, expr: '{}', size: [2, 2, 2], bounds: {{min: [-2, -2, -2], "
                    "max: [2, 2, 2]}}}}}}\n"
                    "fog: {{volumes: {{v: {{density: 50, albedo: 0, emission: {{bake: t, kelvin: [1228, "
                    "2856], intensity: 3}}}}}}}}",
                    value));
  };
  CHECK(length(flame(1) - tungsten * 3) < 1e-3);
  // Freezing platinum, at 2042 K, has 0.6 cd/mm^2, and illuminant A's black body 19.7.
  CHECK(luminance(flame(0.5)) == Approx(3 * 0.6 / 19.7).epsilon(0.03));
}

}  // namespace fieldbake
