#include <fmt/core.h>

#include "geometry/solid.h"
#include "support/every_cpu.h"
#include "support/pictures.h"
#include "support/reference_rays.h"

namespace fieldbake {
namespace {

Vec3 random_direction(std::mt19937& random) {
  std::normal_distribution<double> normal;
  return normalize({normal(random), normal(random), normal(random)});
}

/// From 6 m out, through the middle of the scene.
std::vector<Ray> rays_inward(std::mt19937& random, int count) {
  std::vector<Ray> rays;
  for (int i = 0; i < count; ++i) {
    const Vec3 from = random_direction(random) * 6;
    rays.push_back({from, normalize(random_direction(random) * 1.5 - from)});
  }
  return rays;
}

/// One index field, and rays in its own coordinates, however it is placed.
class PlacedField {
 public:
  PlacedField(const std::string& field, const std::string& placement)
      : world_(fmt::format("{{render: {{tolerance: 1e-5}}, fields: {{f: {{{}, {}}}}}}}", field, placement)),
        placement_(world_.scene().fields[0].value.placement) {}

  TraceResult trace(Vec3 from, Vec3 direction, double reach = 1e7) const {
    const Mat3 out = placement_.world_from_local(), back = placement_.local_from_world();
    TraceResult end =
        world_.trace(placement_.position + out * from, out * direction, reach * placement_.scale.x);
    end.position = back * (end.position - placement_.position);
    end.direction = normalize(back * end.direction);
    return end;
  }

 private:
  TestWorld world_;
  Placement placement_;
};

}  // namespace

TEST_CASE("a linear well turns a ray by the known angle") {
  const TestWorld world("fields: {w: {type: radial, metric: gordon, amplitude: 0.5, outer_radius: 2}}");
  const TraceResult end = world.trace({-5, 0.7, 0}, {1, 0, 0});
  CHECK(end.status == RayStatus::kEscaped);
  CHECK(std::atan2(-end.direction.y, end.direction.x) == Approx(0.6508246).margin(5e-5));
  CHECK(length(end.position) == Approx(2).margin(1e-5));
}

TEST_CASE("index fields match their closed forms wherever they stand") {
  const std::string placement =
      GENERATE("scale: 1", "position: [1, -2, 3], rotation: [20, -50, 110], scale: 2.5",
               "position: [3000.1, 100.1, -4000.1], rotation: [0, 45, 0], scale: 0.5");
  INFO(placement);
  const Vec3 along_x{1, 0, 0};

  for (const double b : {0.02, 0.3, 0.7, 0.95}) {
    INFO(b);
    const TraceResult focus = PlacedField("type: luneburg", placement).trace({-3, b, 0}, along_x);
    CHECK(length(focus.position - along_x) < 3e-5);
    CHECK(length(focus.direction - Vec3{std::sqrt(1 - b * b), -b, 0}) < 3e-5);
    CHECK(length(PlacedField("type: fisheye", placement).trace({-1, 0, 0}, {1, 3 * b, b}).position -
                 along_x) < 5e-5);
    const TraceResult back = PlacedField("type: eaton", placement).trace({-3, b, 0}, along_x);
    CHECK(length(back.direction + along_x) < 1e-4);
    CHECK(back.position.y == Approx(-b).margin(1e-4));
  }
  CHECK(PlacedField("type: eaton", placement).trace({-3, 1e-4, 0}, along_x).status == RayStatus::kAbsorbed);

  // A rod that ends where the ray meets its axis.
  for (const auto& [profile, focus] : {std::pair("parabolic", 4.459963), std::pair("sech", 4.633617)}) {
    const PlacedField rod(
        fmt::format("type: rod, radius: 1, n0: 1.608, g: 0.339, profile: {}, length: {}", profile, focus),
        placement);
    CHECK(length(rod.trace({0.8, 0, -5}, {0, 0, 1}).position - Vec3{0, 0, focus / 2}) < 3e-5);
  }

  const PlacedField hole("type: schwarzschild, mass: 1, outer_radius: 1e5", placement);
  for (const auto& [b, turn] : {std::pair(5.5, 2.553020),
                                {6, 1.719388},
                                {7, 1.127639},
                                {10, 0.590396},
                                {20, 0.236136},
                                {100, 0.041223}}) {
    CHECK(angle_between(hole.trace({-2e5, b, 0}, along_x).direction, along_x) ==
          Approx(turn).margin(b < 6 ? 3e-4 : 1e-4));
  }
  CHECK(hole.trace({-2e5, 5.19, 0}, along_x).status == RayStatus::kAbsorbed);
  CHECK(hole.trace({-2e5, 5.20, 0}, along_x).status == RayStatus::kEscaped);
  const TraceResult refracted =
      PlacedField("type: schwarzschild, mass: 1", placement).trace({-2e3, 100, 0}, along_x);
  CHECK(angle_between(refracted.direction, along_x) == Approx(0.041424).margin(2e-5));

  std::string profile;
  for (int i = 0; i <= 8; ++i)
    profile += fmt::format("{}: {:.15f}, ", i / 4.0, std::sqrt(square(1.00026) + 3e-5 * i / 4));
  const PlacedField air(fmt::format("type: stratified, size: [2000, 4, 10], profile: {{{}}}", profile),
                        placement);
  const TraceResult turn = air.trace({0, 1.5, 0}, {std::cos(0.005), -std::sin(0.005), 0}, 333.5175);
  CHECK(turn.position.y == Approx(0.666203).margin(2e-4));
  CHECK(std::abs(turn.direction.y) < 1e-6);
}

TEST_CASE("a plain rod obeys Snell's law and guides light") {
  const TestWorld world("fields: {r: {type: rod, radius: 0.1, length: 10, n0: 1.5, g: 0}}");
  const Vec3 slant{std::sin(0.5), 0, std::cos(0.5)};
  CHECK(world.trace(Vec3{0, 0, -5} - slant, slant, 1.1).direction.x ==
        Approx(std::sin(0.5) / 1.5).margin(1e-6));
  const TraceResult end = world.trace(Vec3{0, 0, -5} - slant, slant);
  CHECK(end.position.z == Approx(5).margin(1e-4));
  CHECK(std::abs(end.direction.x) == Approx(std::sin(0.5)).margin(1e-5));
}

TEST_CASE("abutting rods pass a ray on, and a surface on a rod's edge is hit before it reflects") {
  const std::string rod = "type: rod, radius: 1, length: 10, n0: 1.6, g: 0";
  const TestWorld joined(fmt::format("fields: {{a: {{{0}}}, b: {{{0}, position: [0, 0, 10]}}}}", rod));
  CHECK(angle_between(joined.trace({-0.5, 0, 4.5}, {1, 0, 1}, 1.4).direction, {1, 0, 1}) < 1e-6);
  const TestWorld cased("fields: {a: {" + rod +
                        "}}\nobjects: {case: {shape: cylinder, height: 10, rotation: [90, 0, 0]}}");
  CHECK(length(cased.trace({0, 0, -4}, {0.3, 0, 1}).position - Vec3{1, 0, -2.0 / 3}) < 1e-5);
}

TEST_CASE("a fisheye keeps the tolerance out to its rim") {
  const double tolerance = GENERATE(1e-3, 1e-4, 1e-5);
  const TestWorld world("fields: {f: {type: fisheye}}", {fmt::format("render.tolerance={}", tolerance)});
  std::vector<double> errors;
  for (int i = 0; i < 1000; ++i) {
    const double b = std::sqrt((i + 0.5) / 1000);  // evenly over the lens's disk
    const Vec3 along{1, 0, 0}, entry{-std::sqrt(1 - b * b), b, 0};
    errors.push_back(angle_between(world.trace({-2, b, 0}, along).direction, entry * (2 * entry.x) - along));
  }
  std::ranges::sort(errors);
  CHECK(errors[500] < tolerance);
  CHECK(errors[990] < 10 * tolerance);
}

TEST_CASE("a box field of no size is a sphere field") {
  const TestWorld world(
      "fields: {w: {type: radial, shape: box, size: 0, metric: gordon, amplitude: 0.5, outer_radius: 2}}");
  CHECK(angle_between(world.trace({-5, 0.42, 0.56}, {1, 0, 0}).direction, {1, 0, 0}) ==
        Approx(0.6508246).margin(1e-4));
}

TEST_CASE("a grid field bends rays as its baked gradient says") {
  // The distance from the plane y = 0 is y, so n = 1.0003 + 1e-4 y, and n cos(elevation) is constant.
  const std::string scene = R"(
objects: {ground: {shape: plane, visible: false}}
bakes: {height: {type: distance, objects: [ground], size: [4, 8, 4], bounds: {min: [-50, -4, -5], max: [50, 4, 5]}}}
fields: {air: {type: grid, bake: height, base: 1.0003, strength: 1e-4}})";
  const TestWorld world(scene);
  CHECK(world->fields.accel_at({3, 0.7, 1}).y == Approx(1e-4 / 1.00037).epsilon(1e-5));
  const TraceResult end = world.trace({-60, 0, 0}, {1, 0, 0});
  CHECK(end.direction.y == Approx(std::tanh(100 * 1e-4 / 1.0003)).epsilon(1e-4));
  CHECK_THROWS_WITH(TestWorld(scene, {"fields.air.strength=-1"}), ContainsSubstring("must stay above 0"));
}

TEST_CASE("a strong, coarse grid field keeps the tolerance") {
  const std::string scene = R"(
bakes: {b: {type: noise, size: [8, 8, 8], bounds: {min: [-1, -1, -1], max: [1, 1, 1]}, frequency: 1.3}}
fields: {f: {type: grid, bake: b, base: 1.5, strength: 1}})";
  std::vector<Ray> rays(900);
  for (int row = 0; row < 30; ++row) {
    for (int column = 0; column < 30; ++column) {
      rays[30 * row + column] = {{column / 15.0 - 0.97, row / 15.0 - 0.97, 2}, {0, 0, -1}};
    }
  }
  const std::vector<TraceResult> ends = TestWorld(scene, {"render.tolerance=1e-4"}).trace(rays, 20);
  const std::vector<TraceResult> finest = TestWorld(scene, {"render.tolerance=1e-6"}).trace(rays, 20);
  std::vector<double> errors(rays.size());
  for (size_t i = 0; i < errors.size(); ++i)
    errors[i] = angle_between(ends[i].direction, finest[i].direction);
  std::ranges::sort(errors);
  CHECK(errors[450] < 1e-4);
  CHECK(errors[891] < 1e-3);
}

TEST_CASE("random fields agree with an independent integrator") {
  const double tolerance = GENERATE(1e-3, 1e-4, 1e-5);
  std::mt19937 random(7);
  std::vector<double> errors;
  double worst_accel = 0;
  for (int scene = 0; scene < 12; ++scene) {
    const ReferenceFields fields = random_radial_fields(random, 1 + scene % 5);
    const TestWorld world(yaml_of(fields), {fmt::format("render.tolerance={}", tolerance)});
    const std::vector<Ray> rays = rays_inward(random, 50);
    const std::vector<TraceResult> ends = world.trace(rays, 14);
    for (size_t i = 0; i < ends.size(); ++i) {
      errors.push_back(angle_between(ends[i].direction, reference_trace(fields, rays[i], 14).direction));
      const Vec3 p = rays[i].at(6);
      worst_accel = std::max(worst_accel, length(world->fields.accel_at(p) - reference_accel(fields, p)));
    }
  }
  std::ranges::sort(errors);
  CHECK(errors[errors.size() / 2] < tolerance);
  CHECK(errors[errors.size() * 99 / 100] < 10 * tolerance);
  CHECK(worst_accel < 1e-5);
}

TEST_CASE("stretched, overlapping lenses follow the true gradient, and a ray sent back retraces its path") {
  const ReferenceFields fields{reference_luneburg(1.5, {.rotation = {10, 40, 70}, .scale = {1, 2, 0.7}}),
                               reference_fisheye(1, {.position = {0.5, 0, 0}, .scale = {1.3, 1, 1}})};
  const TestWorld world(yaml_of(fields), {"render.tolerance=1e-6"});
  std::mt19937 random(2);
  for (const Ray& ray : rays_inward(random, 20)) {
    const TraceResult end = world.trace(std::vector{ray}, 14).front();
    CHECK(angle_between(end.direction, reference_trace(fields, ray, 14).direction) < 5e-5);
    CHECK(angle_between(-world.trace(end.position + end.direction, -end.direction).direction, ray.direction) <
          1e-4);
  }
}

TEST_CASE("tiny far fields are never stepped over") {
  const std::string wide = GENERATE("", "wide: {type: radial, outer_radius: 100, amplitude: 0},");
  const TestWorld world("fields: {" + wide + R"(
  well: {type: radial, position: [0, 0, -60], outer_radius: 0.02, amplitude: 50, metric: gordon},
  core: {type: radial, position: [5, 0, -60], inner_radius: 0.002, outer_radius: 3, amplitude: 0, absorb: true}})");
  CHECK(angle_between(world.trace({0, 0.007, 0}, {0, 0, -1}).direction, {0, 0, -1}) ==
        Approx(0.6508246).margin(5e-4));
  CHECK(world.trace({5, 0.0019, 0}, {0, 0, -1}).status == RayStatus::kAbsorbed);
  CHECK(world.trace({5, 0.0021, 0}, {0, 0, -1}).status == RayStatus::kEscaped);
}

TEST_CASE("any number of fields may overlap") {
  std::string yaml = "fields:\n";
  for (int i = 0; i < 500; ++i)
    yaml += fmt::format("  f{}: {{type: radial, metric: gordon, amplitude: 0.001, outer_radius: 2}}\n", i);
  CHECK(angle_between(TestWorld(yaml).trace({-5, 0.7, 0}, {1, 0, 0}).direction, {1, 0, 0}) ==
        Approx(0.6508246).margin(1e-4));
}

TEST_CASE("a sealed room loses no ray") {
  const std::string shape =
      GENERATE("box, size: [3, 2, 3]", "sphere, radius: 1.5", "cylinder, radius: 1.5, height: 2");
  std::mt19937 random(3);
  const TestWorld world(yaml_of(random_radial_fields(random, 5)) + "objects: {room: {shape: " + shape + "}}");
  std::vector<Ray> rays(5000);
  for (Ray& ray : rays) ray = {random_direction(random) * 0.9, random_direction(random)};
  const auto room = make_solid(world.scene().objects[0].value, world.assets());
  double worst = 0;
  for (const TraceResult& end : world.trace(rays, 1e4)) {
    worst = std::max(worst, end.object ? std::abs(room->nearest(end.position).distance) : kInfinity);
  }
  CHECK(worst < 1e-9);
}

TEST_CASE("a curve hits the ground that its chord would miss") {
  // n = 1 + y / 1000 bends rays upward along y = y0 - x / 100 + x^2 / 2000, which dips by 0.05.
  const TestWorld world(
      "{objects: {ground: {shape: plane}}, fields: {air: {type: stratified, size: [400, 4, 4], profile: {-2: "
      "0.998, 2: 1.002}}}}");
  const TraceResult end = world.trace({0, 0.048, 0}, {1, -0.01, 0});
  CHECK(end.status == RayStatus::kHit);
  CHECK(end.position.x == Approx(8).margin(0.02));
  CHECK(world.trace({0, 0.052, 0}, {1, -0.01, 0}).status == RayStatus::kEscaped);
}

TEST_CASE("a ray's result depends on neither the CPU nor its neighbours") {
  std::mt19937 random(4);
  const TestWorld world(yaml_of(random_radial_fields(random, 20)) + R"(
  rod: {type: rod, radius: 0.5, length: 2, n0: 1.5, g: 0.5, profile: sech, rotation: [30, 0, 0]}
  hole: {type: schwarzschild, mass: 0.02, outer_radius: 3, position: [1, 0, 0]}
  air: {type: stratified, size: 5, profile: {-1: 1, 0: 1.1, 1: 1.05}}
objects: {ball: {shape: sphere, radius: 0.4}})");
  const std::vector<Ray> rays = rays_inward(random, 300);
  const auto digest_of_all = [](const std::vector<TraceResult>& ends) {
    Digest digest;
    for (const TraceResult& end : ends)
      digest = digest.then(bytes_of(std::array{end.position, end.direction})).then(end.steps);
    return digest;
  };
  check_same_on_every_cpu([&] { return digest_of_all(world.trace(rays, 14)); });
  std::vector<TraceResult> alone;
  alone.reserve(rays.size());
  for (const Ray& ray : rays) alone.push_back(world.trace(std::vector{ray}, 14).front());
  CHECK((digest_of_all(alone) == digest_of_all(world.trace(rays, 14))));
}

}  // namespace fieldbake
