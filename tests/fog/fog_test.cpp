#include <fmt/core.h>

#include "support/camera_ray.h"
#include "support/every_cpu.h"
#include "support/pictures.h"

namespace fieldbake {
namespace {

/// One ray, through the middle pixel, that rises by `rise` a metre and meets nothing.
std::string one_ray(double rise, const std::string& rest) {
  return fmt::format(
      "camera: {{position: [0, 2, 0], look_at: [0, {}, {}]}}\nrender: {{size: [3, 3], samples: 1}}\n{}",
      2 + rise, -std::sqrt(1 - rise * rise), rest);
}

const std::string kColonnade = R"(
camera: {position: [0, 1.7, 10], look_at: [0, 2, 0], fov: 50}
render: {size: [96, 54], samples: 1, bounces: 0}
lights: {sun: {type: sun, direction: [0.35, -0.4, 0.85], intensity: 6}}
objects:
  ground: {shape: plane}
  roof: {shape: box, size: [20, 0.5, 4], position: [0, 6, -2]}
  left: {shape: box, size: [1, 6, 1], position: [-2, 3, -2]}
  right: {shape: cylinder, radius: 0.5, height: 6, position: [1, 3, -2]}
fog: {density: 0.04, falloff: 0.08, albedo: 0.9, anisotropy: 0.5, distance: 60}
)";

struct Difference {
  double mean = 0, worst = 0;  ///< in the first channel, over its mean
};

Difference difference(const Grid& a, const Grid& b) {
  Difference result;
  for (size_t i = 0; i < a.values.size(); i += a.layout.channels) {
    result.mean += std::abs(a.values[i] - b.values[i]) / double(a.layout.cells());
    result.worst = std::max<double>(result.worst, std::abs(a.values[i] - b.values[i]));
  }
  return {result.mean / mean_of(a), result.worst / mean_of(a)};
}

}  // namespace

TEST_CASE("glowing boxes keep what Beer and Lambert say") {
  const auto kept = [](double distance, double density) {
    return TestWorld(one_ray(0, fmt::format("fog: {{density: {}}}\nobjects: {{b: {{shape: box, position: [0, "
                                            "2, {}], material: {{type: emissive}}}}}}",
                                            density, -distance - 0.5)))
        .centre();
  };
  CHECK(kept(8, 0.012) == Approx(0.908464).margin(1e-6));
  CHECK(kept(120, 0.012) == Approx(0.236928).margin(1e-6));
  CHECK(kept(2000, 0.001) == Approx(std::exp(-2)).margin(1e-6));
  for (int i = 0; i < 16; ++i) CHECK(kept(8, (i + 1) / 4.0) < kept(8, i / 4.0));
}

TEST_CASE("fog matches its closed forms by either method") {
  const std::string method = GENERATE("fog.method=froxel", "fog.method=march");
  INFO(method);
  const auto centre = [&](double rise, const std::string& rest, Pass pass = Pass::kColor) {
    return TestWorld(one_ray(rise, rest), {method}).centre(pass);
  };
  for (const auto& [rise, depth] : {std::pair(0.0, 4.093654), {0.2, 1.769819}, {-0.02, 4.531731}}) {
    CHECK(-std::log(centre(rise, "fog: {density: 0.05, falloff: 0.1, distance: 100}",
                           Pass::kTransmittance)) == Approx(depth));
  }

  const auto sun = [](Vec3 toward) {
    return fmt::format("lights: {{s: {{type: sun, direction: [{}, {}, {}]}}}}\n", -toward.x, -toward.y,
                       -toward.z);
  };
  for (const auto& [c, phase] : {std::pair(1.0, 0.795775), {0.5, 0.076869}, {-1, 0.012434}}) {
    CHECK(centre(0, sun({0, std::sqrt(1 - c * c), -c}) +
                        "fog: {density: 0.012, distance: 120, albedo: 0.9, anisotropy: 0.6}") ==
          Approx(0.9 * phase * (1 - std::exp(-1.44))).epsilon(2e-3));
  }
  const double ahead = 0.4 / std::sqrt(0.96);  // so that the cosine between view and sun is 0.5
  CHECK(centre(0.2, sun({std::sqrt(0.75 - ahead * ahead), 0.5, -ahead}) +
                        "fog: {density: 0.05, falloff: 0.1, distance: 100, albedo: 0.9, anisotropy: 0.6, "
                        "dims_sun: true}") == Approx(0.0332645).epsilon(2e-3));

  const auto lamp = [&](double miss) {
    return centre(0, fmt::format("lights: {{l: {{type: point, position: [{}, 2, -10], intensity: 100}}}}\n"
                                 "fog: {{density: 0.05, albedo: 0.9, distance: 30}}",
                                 miss));
  };
  CHECK(lamp(2) == Approx(0.2586687).epsilon(2e-3));
  double close = 0;
  for (int i = 0; i < 30000; ++i) {
    const double s = (i + 0.5) * 1e-3, d = std::hypot(s - 10, 0.1);
    close += 1e-3 * 0.9 * 0.05 * 100 / (4 * kPi * d * d) * std::exp(-0.05 * (s + d));
  }
  CHECK(lamp(0.1) == Approx(close).epsilon(5e-3));
}

TEST_CASE("a frame's corner is as right as its centre") {
  TestWorld world(R"(
camera: {position: [0, 0, 0], look_at: [0, 0, -1], fov: 100}
render: {size: [32, 18], samples: 1}
lights: {sun: {type: sun, direction: [0.3, -0.2, 1]}}
objects: {wall: {shape: plane, rotation: [90, 0, 0], position: [0, 0, -20], shadow: false, material: {color: 0}}}
fog: {density: 0.02, anisotropy: 0.7})");
  const Grid picture = world.render();
  for (const auto& [x, y] : {std::pair(0, 0), {31, 17}, {16, 9}, {13, 7}}) {
    const Vec3 view = camera_ray(world->camera, {x + 0.5, y + 0.5}).direction;
    const double phase = 0.51 / (4 * kPi * std::pow(1.49 + 1.4 * dot(view, normalize({0.3, -0.2, 1})), 1.5));
    CHECK(*picture.at(x, y) == Approx(phase * (1 - std::exp(0.02 * 20 / view.z))).epsilon(5e-3));
  }
}

TEST_CASE("volumes absorb, glow, fade and dim lights") {
  const auto centre = [](const std::string& volume, Pass pass, const std::string& rest = "") {
    return TestWorld(one_ray(0, "fog: {volumes: {v: {position: [0, 2, -5], " + volume + "}}}\n" + rest))
        .centre(pass);
  };
  CHECK(centre("density: 0.5, scale: [1, 1, 2]", Pass::kTransmittance) == Approx(std::exp(-2)));
  CHECK(centre("shape: box, size: 4, edge_fade: 1", Pass::kTransmittance) ==
        Approx(std::exp(-3)).epsilon(5e-3));
  CHECK(centre("emission: 3, albedo: 0", Pass::kColor) == Approx(3 * (1 - std::exp(-2))));
  // Lit from above, every point of the ray lies 1 m deep.
  CHECK(centre("shape: box, size: 2, density: 0.7", Pass::kColor,
               "lights: {s: {type: sun, direction: [0, -1, 0]}}") ==
        Approx(std::exp(-0.7) * (1 - std::exp(-1.4)) / (4 * kPi)));
  // The bake is the height over y = -3, so it is 3 all along the ray.
  CHECK(centre("bake: b, density: 0.1", Pass::kTransmittance,
               "objects: {o: {shape: plane, position: [0, -3, 0], visible: false}}\n"
               "bakes: {b: {type: distance, objects: [o], size: [6, 6, 6], bounds: {min: [-1, -1, -1], max: "
               "[1, 1, 1]}}}") == Approx(std::exp(-0.6)));

  double lit = 0;
  for (int i = 0; i < 2000; ++i) {
    const double s = (i + 0.5) * 1e-3, d = std::hypot(s - 1, 0.3);
    lit += 1e-3 * 2 / (4 * kPi * d * d) * std::exp(-2 * (s + d));
  }
  CHECK(centre("density: 2", Pass::kColor, "lights: {l: {type: point, position: [0.3, 2, -5]}}") ==
        Approx(lit).epsilon(5e-3));
}

TEST_CASE("a spot light's beam holds what a point light gives within its cone") {
  double lit = 0;
  for (int i = 0; i < 2000; ++i) {
    const double x = (i + 0.5 - 1000) / 1000 * 3 * std::tan(radians(10)), d = std::hypot(x, 3);
    lit += 3 * std::tan(radians(10)) / 1000 * 0.05 / (4 * kPi * d * d) * std::exp(-0.05 * (10 + x + d));
  }
  CHECK(TestWorld(one_ray(0,
                          "fog: {density: 0.05}\nlights: {l: {type: spot, position: [0, 5, -10], direction: "
                          "[0, -1, 0], angle: 20}}"))
            .centre() == Approx(lit).epsilon(2e-3));
}

TEST_CASE("a foggy furnace is 1 on every ray, bent or not") {
  const Grid picture = TestWorld(R"(
render: {size: [24, 24], samples: 2}
environment: {color: 1}
objects: {lamp: {shape: sphere, radius: 0.4, position: [1, 0, -1], material: {type: emissive}}}
fields: {lens: {type: luneburg}}
fog: {density: 0.1, falloff: 0.3, ambient: 1, distance: 20, volumes: {v: {radius: 1.5, edge_fade: 0.5}}})")
                           .render();
  const auto [least, most] = std::ranges::minmax(picture.values);
  CHECK(least == Approx(1).margin(1e-6));
  CHECK(most == Approx(1).margin(1e-6));
}

TEST_CASE("a bent ray sees the fog along its real path") {
  // An Eaton lens sends the ray back at the opposite height, through a cloud that its first line misses.
  TestWorld world(one_ray(0,
                          "fields: {e: {type: eaton, position: [0, 1.5, -5]}}\n"
                          "fog: {volumes: {v: {position: [0, 1, -2], radius: 0.25}}}"));
  CHECK(world.centre(Pass::kTransmittance) == Approx(std::exp(-0.5)).epsilon(1e-4));
}

TEST_CASE("the grid agrees with the march, and a field of no strength leaves no seam") {
  const Grid marched = TestWorld(kColonnade, {"fog.method=march"}).render({Pass::kInscatter});
  const Difference froxel = difference(marched, TestWorld(kColonnade).render({Pass::kInscatter}));
  CHECK(froxel.mean < 0.01);
  const Difference seam = difference(
      marched,
      TestWorld(kColonnade, {"fields.f={type: radial, amplitude: 0, outer_radius: 2, position: [0, 2, 3]}"})
          .render({Pass::kInscatter}));
  CHECK(seam.mean < 0.01);
  CHECK(seam.worst < 0.1);
  CHECK(mean_of(TestWorld(kColonnade, {"render.samples=16"}).render({Pass::kInscatter})) ==
        Approx(mean_of(marched)).epsilon(0.01));
}

TEST_CASE("the grid finds a thin shaft, and a sun dimmed within one slice") {
  const std::string slit = R"(
camera: {position: [0, 1.7, 0], look_at: [0, 1.7, -1], fov: 20}
render: {size: [64, 36], samples: 16, bounces: 0}
lights: {s: {type: sun, direction: [0, -1, 0]}}
objects:
  near: {shape: plane, size: [100, 100], position: [0, 50, 35]}
  far: {shape: plane, size: [100, 100], position: [0, 50, -65.4]}
  wall: {shape: box, size: [100, 100, 1], position: [0, 0, -30]}
fog: {density: 0.02})";
  CHECK(mean_of(TestWorld(slit).render({Pass::kInscatter})) ==
        Approx(0.02 * 0.4 * std::exp(-0.02 * 15.2) / (4 * kPi)).epsilon(0.03));

  // Looking down into endless height fog, the inscatter is p / (1 - m / ms).
  TestWorld deep(R"(
camera: {position: [0, 200, 0], look_at: [0, 0, -400], fov: 30}
render: {size: [16, 9], samples: 1}
lights: {s: {type: sun, direction: [0, -0.28, 0.96]}}
fog: {density: 0.2, falloff: 0.5, dims_sun: true})");
  const Grid picture = deep.render();
  for (int y = 0; y < 9; ++y) {
    CHECK(*picture.at(3, y) ==
          Approx(1 / (4 * kPi * (1 - camera_ray(deep->camera, {3.5, y + 0.5}).direction.y / 0.28)))
              .epsilon(3e-3));
  }
}

TEST_CASE("a lamp just off the ray is as right at 2 km as at 20 m") {
  for (const double distance : {20.0, 2000.0}) {
    const double sigma = 1e-4 / distance;
    TestWorld world(one_ray(
        0, fmt::format("lights: {{l: {{type: point, position: [0.1, 2, -{}]}}}}\nfog: {{density: {}}}",
                       distance, sigma)));
    CHECK(world.centre() == Approx(sigma / (4 * 0.1)).epsilon(5e-3));
  }
}

TEST_CASE("a picture with bounces is as bright by the grid as by the march") {
  std::vector<std::string> settings{"render.samples=64", "render.size=[24, 14]", "render.bounces=2",
                                    "fog.ambient=0.1"};
  const double resolved = mean_of(TestWorld(kColonnade, settings).render());
  settings.emplace_back("fog.method=march");
  CHECK(mean_of(TestWorld(kColonnade, settings).render()) == Approx(resolved).epsilon(5e-3));
}

TEST_CASE("no light leaks into a shut room") {
  const int samples = GENERATE(1, 4);
  const Grid picture = TestWorld(fmt::format("render: {{size: [40, 30], samples: {}}}", samples) + R"(
camera: {position: [0, 0, 1], look_at: [2, 1.5, -2], fov: 90}
lights: {sun: {type: sun, direction: [1, -2, 1], intensity: 100}, lamp: {type: point, position: [2.1, 0, 0]}}
objects: {room: {shape: box, size: [4, 3, 4]}}
fog: {density: 0.1, froxels: [8, 6, 32]})")
                           .render();
  CHECK(mean_of(picture) == 0);
}

TEST_CASE("no fog changes nothing, and thick fog gives no NaN") {
  CHECK((TestWorld(kColonnade, {"fog.density=0"}).render().values ==
         TestWorld(kColonnade, {"fog={}"}).render().values));
  for (const char* extreme : {"fog.density=1e6", "fog.falloff=1e3", "fog.falloff=-50", "fog.base_height=-1e5",
                              "fog.density=1e-30"}) {
    const Grid picture = TestWorld(kColonnade, {extreme, "render.size=[16, 9]", "fog.froxels=[8, 6, 32]",
                                                "objects.ground.visible=false", "fog.distance=1e4",
                                                "lights.lamp={type: point, position: [0, 2, 0]}",
                                                "fog.volumes.v={edge_fade: 0.5}"})
                             .render();
    INFO(extreme);
    CHECK(std::ranges::all_of(picture.values, [](float value) { return value >= 0 && value < 1e4; }));
  }
}

TEST_CASE("fog has the same bits on every CPU") {
  const std::string scene = kColonnade + "bakes: {puff: {type: noise, size: [9, 9, 9]}}";
  check_same_on_every_cpu([&] {
    TestWorld world(scene, {"render.size=[24, 14]", "render.samples=2", "fog.froxels=[16, 9, 37]",
                            "fog.volumes.v={bake: puff, scale: 0.4}"});
    return digest_of(bytes_of(world.render().values));
  });
}

}  // namespace fieldbake
