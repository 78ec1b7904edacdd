#include <fmt/core.h>

#include "geometry/distances.h"
#include "support/camera_ray.h"
#include "support/every_cpu.h"
#include "support/pictures.h"
#include "support/reference_rays.h"

namespace fieldbake {
namespace {

/// Looks straight down on the origin of a floor that reflects half.
double lit_floor(const std::string& rest, int samples = 1) {
  return TestWorld(fmt::format("camera: {{type: orthographic, height: 1e-4, position: [0, 1, 0]}}\n"
                               "render: {{size: [1, 1], samples: {}}}\n{}",
                               samples, rest),
                   {"objects.floor={shape: plane, material: {color: 0.5}}"})
      .centre();
}

Grid furnace(const std::string& material) {
  return TestWorld(
             "camera: {fov: 20}\nrender: {size: [8, 8], samples: 4096, specular_bounces: 64}\nenvironment: "
             "{color: 1}\n"
             "objects: {ball: {shape: sphere, material: " +
             material + "}}")
      .render();
}

}  // namespace

TEST_CASE("lights give Lambert's radiance") {
  const double reflects = 0.5 / kPi;
  CHECK(lit_floor("lights: {l: {type: sun, direction: [3, -4, 0], intensity: 2}}") ==
        Approx(2 * 0.8 * reflects));
  CHECK(lit_floor("lights: {l: {type: sun, direction: [3, -4, 0], angle: 40}}", 1024) ==
        Approx(0.8 * reflects).epsilon(1e-3));
  CHECK(lit_floor("lights: {l: {type: point, position: [3, 4, 0], intensity: 50}}") ==
        Approx(2 * 0.8 * reflects));
  CHECK(lit_floor("lights: {l: {type: point, position: [0, 4, 3], radius: 2}}", 1024) ==
        Approx(0.8 / 25 * reflects).epsilon(1e-3));
  const std::string spot = "lights: {l: {type: spot, position: [3, 4, 0], direction: [0, -1, 0], angle: ";
  CHECK(lit_floor(spot + "74}}") == Approx(0.8 / 25 * reflects));
  CHECK(lit_floor(spot + "73}}") == 0);
  // Between the cosines of 60 and 30 degrees, the light rises by a smoothstep.
  const double t = (0.8 - 0.5) / (std::sqrt(0.75) - 0.5);
  CHECK(lit_floor(spot + "120, softness: 0.5}}") == Approx(t * t * (3 - 2 * t) * 0.8 / 25 * reflects));
}

TEST_CASE("shadows are cast by what says so, and are soft under a wide light") {
  const std::string scene =
      "lights: {l: {type: sun, direction: [0, -1, 0], angle: 10}}\n"
      "objects: {roof: {shape: plane, size: [10, 10], position: [5, 3, 0], ";
  CHECK(lit_floor(scene + "material: {color: 0}}}", 1024) == Approx(0.25 / kPi).epsilon(0.01));
  CHECK(lit_floor(scene + "visible: false}}", 1024) == Approx(0.25 / kPi).epsilon(0.01));
  CHECK(lit_floor(scene + "material: {color: 0}, shadow: false}}", 1024) == Approx(0.5 / kPi).epsilon(1e-3));
}

TEST_CASE("bounces find emissive surfaces and the sky") {
  // A disk as wide as it is high covers half of the cosine-weighted sky.
  CHECK(lit_floor("objects: {lamp: {shape: disk, radius: 2, position: [0, 2, 0], material: {type: emissive, "
                  "intensity: 4}}}",
                  4096) == Approx(1).epsilon(5e-3));
  CHECK(lit_floor("environment: {type: gradient, zenith: 3, horizon: 0, ground: 9}", 1024) ==
        Approx(1).epsilon(2e-3));
}

TEST_CASE("a clamp holds down bounced light, and leaves direct light alone") {
  const auto clamped = [](const std::string& light) {
    return TestWorld(
               "{camera: {type: orthographic, position: [0, 1, 0]}, render: {size: [1, 1], clamp: 0.25}, " +
                   light + "}",
               {"objects.floor={shape: plane, material: {color: 0.5}}"})
        .render()
        .values;
  };
  const Buffer<float> bounced = clamped("environment: {color: [8, 4, 0]}");
  CHECK((Vec3{bounced[0], bounced[1], bounced[2]} == Vec3{0.25, 0.125, 0}));
  CHECK(clamped("lights: {l: {type: sun, direction: [0, -1, 0], intensity: 8}}")[0] == Approx(4 / kPi));
}

TEST_CASE("stars cover as much of the sky as their count and size say, all over it") {
  const Grid sky = TestWorld(R"(
camera: {type: equirect}
render: {size: [720, 360], samples: 1}
environment: {type: stars, count: 4000, size: 0.6, galaxy: 0})")
                       .render();
  // By solid angle, in a band about the equator and in the caps, which are as large.
  std::array<double, 2> covered{};
  for (int row = 0; row < 360; ++row) {
    const double polar = (row + 0.5) * kPi / 360;
    for (int column = 0; column < 720; ++column) {
      if (*sky.at(column, row) > 0)
        covered[std::abs(std::cos(polar)) > 0.5 ? 1 : 0] += std::sin(polar) * square(kPi / 360);
    }
  }
  for (const double area : covered) CHECK(area == Approx(2000 * kPi * square(radians(0.3))).epsilon(0.06));
}

TEST_CASE("a white furnace stays white, and pbr neither gains nor loses energy") {
  for (const char* material :
       {"{color: 1}", "{type: glass}", "{type: pbr, color: 1, metallic: 1, roughness: 0}"}) {
    INFO(material);
    const Grid picture = furnace(material);
    CHECK(std::ranges::min(picture.values) == Approx(1).margin(1e-4));
    CHECK(std::ranges::max(picture.values) == Approx(1).margin(1e-4));
  }
  for (const double metallic : {0.0, 0.5, 1.0}) {
    for (const double roughness : {0.0, 0.2, 0.6, 1.0}) {
      for (const double tilt : {90, 45, 8}) {
        INFO("metallic " << metallic << ", roughness " << roughness << ", " << tilt << " degrees");
        const double seen = TestWorld(fmt::format(R"(
camera: {{type: orthographic, height: 1e-3}}
render: {{size: [1, 1], samples: 32768}}
environment: {{color: 1}}
objects: {{o: {{shape: plane, rotation: [{}, 0, 0], material: {{type: pbr, color: 1, metallic: {}, roughness: {}}}}}}})",
                                                  tilt, metallic, roughness))
                                .centre();
        CHECK(seen == Approx(1).margin(0.005));
      }
    }
  }
  CHECK(mean_of(furnace("{type: glass, roughness: 0.4}")) == Approx(1).margin(2e-3));
}

TEST_CASE("a glass slab passes what Fresnel says, tinted at each of its faces") {
  const double tint = GENERATE(1, 0.5);
  TestWorld world(R"(
camera: {fov: 0.01}
render: {size: [1, 1], samples: 8192}
objects:
  slab: {shape: box, size: [9, 9, 1], material: {type: glass}}
  lamp: {shape: box, position: [0, 0, -3], material: {type: emissive}})",
                  {fmt::format("objects.slab.material.color={}", tint)});
  CHECK(world.centre() == Approx(tint * tint * 0.96 / 1.04).epsilon(3e-3));
}

TEST_CASE("a camera finds the pixel of a point on that pixel's ray") {
  const std::string type = GENERATE("perspective", "orthographic", "equirect");
  const TestWorld world("camera: {position: [1, 2, 3], look_at: [0, 1, -2], type: " + type + "}");
  const PixelPoint seen = world->camera.project(camera_ray(world->camera, {100.5, 600.25}).at(7));
  CHECK(seen.x == Approx(100.5));
  CHECK(seen.y == Approx(600.25));
  CHECK(length(camera_ray(world->camera, {640, 360}).direction - normalize({-1, -1, -5})) < 1e-12);
}

TEST_CASE("pixel (0, 0) is top left, and a lens focuses where it is told") {
  const TestWorld world("{camera: {fov: 90, aperture: 0.5, focus_distance: 3}, render: {size: [4, 2]}}");
  const Ray middle = camera_ray(world->camera, {0, 0}), rim = camera_ray(world->camera, {0, 0}, {1, 0, 0});
  CHECK(length(middle.direction - normalize({-2, 1, -1})) < 1e-12);
  CHECK(length(rim.origin - middle.origin) == Approx(0.5));
  CHECK(length(rim.at(-3 / rim.direction.z) - Vec3{-6, 3, 2}) < 1e-12);
}

TEST_CASE("passes describe the first surface") {
  const std::string shape =
      GENERATE("sphere", "box, size: 2", "cylinder, height: 2, rotation: [90, 0, 0]", "cylinder",
               "disk, rotation: [90, 0, 0], position: [0, 0, 1]", "sphere, radius: 2, scale: [3, 1, 0.5]");
  INFO(shape);
  const Grid picture = TestWorld(
                           "render: {size: [3, 3], samples: 4, transparent: true}\ncamera: {fov: "
                           "150}\nenvironment: {color: 1}\n"
                           "objects: {far: {shape: box, position: [0, 0, -9]}, it: {shape: " +
                           shape + "}}")
                           .render({Pass::kColor, Pass::kDepth, Pass::kPosition, Pass::kNormal, Pass::kId,
                                    Pass::kStmap, Pass::kStatus});
  const std::vector<double> middle{4, 0, 0, 1, 0, 0, 1, 2, 0.5, 0.5, 0};
  const std::vector<double> corner{0, 0, 0, 0, 10000, 0, 0, 0, 0, 0, 0, 0, 1.0 / 6, 5.0 / 6, 1};
  for (size_t i = 0; i < middle.size(); ++i) CHECK(picture.at(1, 1)[4 + i] == Approx(middle[i]).margin(1e-6));
  for (size_t i = 0; i < corner.size(); ++i) CHECK(picture.at(0, 0)[i] == Approx(corner[i]).margin(1e-6));
}

TEST_CASE("a shift map holds where the bent ray points") {
  const Grid picture = TestWorld(R"(
camera: {fov: 90}
render: {size: [1, 1]}
fields: {w: {type: radial, metric: gordon, amplitude: 0.5, outer_radius: 2, position: [0, 0.7, 0]}})")
                           .render({Pass::kDeflection, Pass::kShift});
  CHECK(picture.values[0] == Approx(0.6508246).margin(1e-4));
  CHECK(picture.values[1] == 0);
  CHECK(picture.values[2] == Approx(std::tan(0.6508246) / 2).margin(1e-4));
}

TEST_CASE("a checker does not speckle on a face that lies on its border") {
  const Grid albedo = TestWorld(R"(
camera: {position: [0.5, 3, 0.9], look_at: [0.5, 0, 0.5], fov: 10}
render: {size: [16, 16], samples: 4}
objects: {floor: {shape: plane, material: {color: {checker: [0.25, 1]}}}})")
                          .render({Pass::kAlbedo});
  CHECK(std::ranges::max(albedo.values) == 0.25);
}

TEST_CASE("the distance to an ellipsoid is that to its nearest point") {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> unit(-1, 1);
  const Vec3 half{3, 1, 2};
  for (int i = 0; i < 200; ++i) {
    const Vec3 on = normalize({unit(random), i % 4 == 0 ? 0 : unit(random), unit(random)}) * half;
    const Vec3 normal = normalize(on / (half * half));
    const double distance = i % 2 == 0 ? 4 + 4 * unit(random) : -0.3;  // within the least radius of curvature
    const Nearest found = nearest_on_ellipsoid(on + normal * distance, half);
    CHECK(std::abs(found.distance - distance) + length(found.normal - normal) < 1e-8);
  }
  CHECK(nearest_on_ellipsoid({}, half).distance == Approx(-1));
}

TEST_CASE("tone maps keep their promises") {
  CHECK(length(tone_map({0.1, 0.5, 0.79}) - Vec3{0.06, 0.46, 0.75}) < 1e-12);
  CHECK(largest(tone_map({1e4, 1, 0})) < 1);
  CHECK(tone_map(Color(0.18), ToneMap::kAgx).y == Approx(0.21).margin(0.01));
  for (int i = 0; i < 10000; ++i)
    REQUIRE(srgb_byte(i / 1e4) == int(std::round(255 * srgb_from_linear(i / 1e4))));
}

TEST_CASE("random scenes render finite values, with the same bits on every CPU") {
  std::mt19937 random(6);
  const auto any = [&](const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  };
  const auto place = [&] {
    const std::array<uint64_t, 4> n{random() % 5, random() % 5, random() % 5, random() % 8 * 45};
    return fmt::format("position: [{}, {}, -{}], rotation: [{}, 0, 0], scale: {}", n[0], n[1], n[2], n[3],
                       any({"1", "-2", "[0.01, 1, 30]"}));
  };
  for (int scene = 0; scene < 30; ++scene) {
    std::string yaml = yaml_of(random_radial_fields(random, 2));
    const auto add = [&](const std::string& start, const std::vector<std::string>& choices) {
      yaml += start + any(choices) + "}\n";
    };
    add("  index: {" + place() + ", type: ",
        {"eaton", "fisheye", "schwarzschild, mass: 0.1", "rod, radius: 1, length: 2, n0: 2, g: 0.9"});
    add("render: {size: [12, 8], max_steps: 300, samples: ", {"1", "3"});
    add("camera: {type: ",
        {"perspective, aperture: 0.1", "orthographic", "equirect, position: [0, 0, 0], look_at: [0, 1, 0]"});
    add("environment: {", {"type: stars", "color: 1"});
    add("fog: {froxels: [4, 4, 8], ",
        {"density: 0", "density: 0.1, falloff: 2", "volumes: {v: {emission: 1, edge_fade: 1}}",
         "bounces: 3, density: 0.2, volumes: {v: {emission: 1, edge_fade: 1}}"});
    add("lights:\n  l: {type: ", {"sun, direction: [0, -1, 0], angle: 180", "point, position: [0, 0, 0]",
                                  "spot, position: [0, 0, 5], direction: [0, 0, -1], radius: 1",
                                  "area, position: [0, 3, 0], direction: [0, -1, 0]"});
    for (int i = 0; scene % 4 == 0 && i < 70; ++i)
      yaml += fmt::format("  lamp{}: {{type: point, position: [{}, {}, 1], radius: 0.1}}\n", i, i % 7, i / 7);
    yaml += "objects:\n";
    for (int i = 0; i < 4; ++i) {
      yaml += fmt::format("  o{}: {{{}", i, place());
      yaml += ", shape: " + any({"sphere", "box", "plane", "disk", "cylinder"});
      add(", material: ", {"{}", "{type: glass}", "{type: pbr, roughness: 0}", "{type: pbr, metallic: 1}",
                           "{type: emissive}", "{type: glass, roughness: 0.3}"});
    }
    INFO(yaml);
    TestWorld world(yaml);
    std::vector<Pass> passes;
    for (size_t i = 0; i < words(Pass{}).size(); ++i) passes.push_back(Pass(i));
    CHECK(
        std::ranges::all_of(world.render(passes).values, [](float value) { return std::abs(value) < 1e30; }));
    check_same_on_every_cpu([&] { return digest_of(bytes_of(world.render(passes).values)); });
  }
}

}  // namespace fieldbake
