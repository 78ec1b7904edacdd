// Floats must not show, wherever a scene stands and however large it is.
#include <fmt/core.h>

#include "support/catch.h"
#include "support/pictures.h"

namespace fieldbake {
namespace {

Grid still_life(Vec3 offset, double scale, int bounces) {
  const auto at = [&](Vec3 p) {
    p = offset + p * scale;
    return fmt::format("[{}, {}, {}]", p.x, p.y, p.z);
  };
  std::string yaml = fmt::format(
      "camera: {{position: {}, look_at: {}}}\nrender: {{size: [96, 64], samples: 1, bounces: {}, "
      "max_distance: {}}}\n"
      "lights: {{sun: {{type: sun, direction: [1, -0.7, -0.4], intensity: 2}}}}\nenvironment: {{color: "
      "0.3}}\nobjects:\n",
      at({1, 3, 7}), at({0, 0.5, 0}), bounces, 100 * scale);
  int count = 0;
  const auto add = [&](Vec3 p, const std::string& shape) {
    yaml += fmt::format("  o{}: {{position: {}, scale: {}, shape: {}}}\n", ++count, at(p), scale, shape);
  };
  add({}, "plane");
  add({-2.5, 1, 0}, "sphere");
  add({-0.5, 0.5, 1}, "box, rotation: [10, 30, 5]");
  add({1, 0.6, 2}, "cylinder, radius: 0.4, rotation: [0, 0, 70], material: {type: glass}");
  add({0.5, 1.5, -2}, "disk, rotation: [70, 0, 0], material: {type: pbr, metallic: 1, roughness: 0}");
  add({2.5, 0, 0}, "mesh, path: '" FIELDBAKE_SOURCE "/scenes/pyramid.obj', rotation: [0, 25, 0]");
  return TestWorld(yaml).render();
}

}  // namespace

TEST_CASE("a picture is the same far from the origin, and at any scale") {
  const auto [offset, scale] =
      GENERATE(table<Vec3, double>({{Vec3{3000.1, 100.3, -4000.7}, 1}, {Vec3{}, 1e-6}, {Vec3{}, 1e6}}));
  const int bounces = GENERATE(0, 2);
  INFO("offset " << offset.x << ", scale " << scale << ", bounces " << bounces);
  const Grid expected = still_life({}, 1, bounces), picture = still_life(offset, scale, bounces);
  int differing = 0;
  for (size_t i = 0; i < picture.values.size(); i += 4)
    differing += std::abs(picture.values[i] - expected.values[i]) > 1e-3;
  CHECK(differing <= 2);
}

TEST_CASE("the ground under a mirage has no acne out to 30 km") {
  const Grid picture = TestWorld(R"(
camera: {position: [0, 1.5, 0], look_at: [0, 0, -3000], fov: 0.06}
render: {size: [8, 512], samples: 1, bounces: 0, max_distance: 1e5}
lights: {sun: {type: sun, direction: [1, -0.05, 0]}}
objects: {ground: {shape: plane, material: {color: 1}}}
fields: {air: {type: stratified, size: [1e3, 4, 7e4], profile: {0: 1.0002, 0.05: 1.000200001}}})")
                           .render({Pass::kColor, Pass::kDepth, Pass::kId});
  double furthest = 0;
  for (size_t i = 0; i < picture.values.size(); i += 6) {
    if (picture.values[i + 5] == 0) continue;
    furthest = std::max<double>(furthest, picture.values[i + 4]);
    REQUIRE(picture.values[i] == Approx(0.05 / std::hypot(1, 0.05) / kPi));
  }
  CHECK(furthest > 3e4);
}

TEST_CASE("no bounce leaks out of a closed mesh or box, wherever it stands") {
  const double x = GENERATE(0, 5000.1);
  const std::string shape = GENERATE("box, size: 2", "mesh, path: '" FIELDBAKE_SOURCE "/scenes/pyramid.obj'");
  TestWorld world(fmt::format(R"(
camera: {{type: equirect, position: [{0}, 0.4, 0], look_at: [9, 9, 9]}}
render: {{size: [64, 32], samples: 8, bounces: 6}}
environment: {{color: 1}}
lights: {{sun: {{type: sun, direction: [1, -2, 1]}}}}
objects: {{room: {{position: [{0}, 0, 0], rotation: [15, 25, 5], material: {{color: 1}}, shape: {1}}}}})",
                              x, shape));
  CHECK(mean_of(world.render()) == 0);
}

}  // namespace fieldbake
