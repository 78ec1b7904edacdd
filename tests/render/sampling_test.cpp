// Every way of drawing a direction, against its own pdf. The kernels' source is compiled here for one lane.
#include "render/kernel.h"
#include "simd/one_lane.h"
#include "support/catch.h"
#include "support/chi_squared.h"
#include "support/pictures.h"

namespace fieldbake::one_lane {
#include "render/kernel.inl"

namespace {

constexpr double kWorstFit = 4;

double plain(Floats x) { return x.raw.raw; }
Vec3 plain(const Floats3& v) { return {plain(v.x), plain(v.y), plain(v.z)}; }
Floats3 lanes(Vec3 v) { return Floats3::splat(narrow(v)); }
Sample2 square_of(Vec3 random) { return {float(random.x), float(random.y)}; }

const TwoFloat3 kOrigin{Floats3::zero(), Floats3::zero()};

}  // namespace

TEST_CASE("the chi-squared test tells a pdf that is 5% off") {
  const auto fit = [](float g) {
    return misfit(
        {},
        [](Vec3 random) {
          return plain(Phase{0.5F}.sample(lanes({0, 0, 1}), square_of(random)));
        },
        [&](Vec3 d) {
          return plain(Phase{g}.eval(lanes({0, 0, 1}), lanes(d)));
        });
  };
  CHECK(fit(0.5F) < kWorstFit);
  CHECK(fit(0.525F) > kWorstFit);
}

TEST_CASE("fog scatters as its phase function says") {
  const Phase phase{GENERATE(-0.6F, 0.0F, 0.85F)};
  const Vec3 view = normalize(Vec3{1, 2, -2});
  CHECK(misfit(
            {view}, [&](Vec3 random) { return plain(phase.sample(lanes(view), square_of(random))); },
            [&](Vec3 d) { return plain(phase.eval(lanes(view), lanes(d))); }) < kWorstFit);
}

TEST_CASE("each BSDF draws as its pdf says, and weighs by f over that") {
  const auto [kind, metallic, roughness] = GENERATE(table<int32_t, float, float>({{kDiffuse, 0, 0},
                                                                                  {kPbr, 0, 0.5},
                                                                                  {kPbr, 1, 0.35},
                                                                                  {kPbr, 0.5, 1},
                                                                                  {kPbr, 0, 0},
                                                                                  {kGlass, 0, 0.5},
                                                                                  {kGlass, 0, 0.9}}));
  const Vec3 to_eye = normalize(GENERATE(Vec3{0.2, 0, 1}, Vec3{1, 1, 0.4}, Vec3{1, 0, -1.5}));
  INFO("kind " << kind << ", metallic " << metallic << ", roughness " << roughness << ", eye at "
               << to_eye.z);
  const Floats3 normal = lanes({0, 0, 1});
  const Bsdf bsdf({kind, lanes({0.8, 0.5, 0.3}), metallic, roughness, 1.5F}, lanes(to_eye), normal, normal,
                  &GgxAlbedo::table());
  double worst_weight = 0;
  const auto draw = [&](Vec3 random) -> std::optional<Vec3> {
    const BsdfSample sample = bsdf.sample(square_of(random), float(random.z));
    if (plain(sample.pdf) >= kDeltaPdf) return std::nullopt;
    const BsdfValue value = bsdf.eval(sample.direction);
    worst_weight =
        std::max(worst_weight, length(plain(sample.weight * sample.pdf - value.f)) / plain(value.pdf));
    return plain(sample.direction);
  };
  CHECK(misfit({}, draw, [&](Vec3 d) { return plain(bsdf.eval(lanes(d)).pdf); }) < kWorstFit);
  CHECK(worst_weight < 1e-3);
}

TEST_CASE("each sun and lamp draws as its pdf says") {
  const std::string light =
      GENERATE("sun, direction: [-1, -2, 0], angle: 50", "point, position: [1, 2, 0], radius: 0.9",
               "area, position: [1, 2, 0], direction: [0, -1, 0.3], size: [1, 1.5]",
               "area, position: [1, 2, 0], direction: [0.2, -1, 0], radius: 0.8");
  INFO(light);
  const TestWorld world("lights: {l: {type: " + light + "}}");
  const auto fit = [](const auto& source) {
    return misfit(
        {{1, 2, 0}, 30},
        [&](Vec3 random) { return plain(source.sample(kOrigin, square_of(random)).direction); },
        [&](Vec3 d) {
          const LightSeen seen = source.look(kOrigin, lanes(d));
          return plain(zero_unless(seen.is_seen, seen.pdf));
        });
  };
  CHECK((world->lights.suns.empty() ? fit(Lamps(world->lights, 0)) : fit(Sun{world->lights.suns[0]})) <
        kWorstFit);
}

TEST_CASE("an image sky draws as its pdf says") {
  auto image = std::make_shared<Image>(16, 8, 1, SampleType::kFloat);
  std::ranges::generate(image->samples<float>(),
                        [i = 0]() mutable { return float(++i * 7 % 11 > 6 ? i : 1); });
  SkyRecord record = TestWorld("environment: {rotation: 40}")->sky;
  record.image = image;
  record.map = std::make_shared<SkyMap>(*image);
  REQUIRE(record.is_sampled());
  const Sky sky{record};
  const auto draw = [&](Vec3 random) {
    LightSample light;
    sky.sample(square_of(random), everywhere(), light);
    return plain(light.direction);
  };
  CHECK(misfit({}, draw, [&](Vec3 d) {
          Floats pdf;
          sky.find_pdf(lanes(d), everywhere(), pdf);
          return plain(pdf);
        }) < kWorstFit);
}

TEST_CASE("each emitter, and the tree over them, draws as its pdf says") {
  const std::string shape =
      GENERATE("sphere", "box", "cylinder", "plane, size: [2, 1]", "disk, inner_radius: 0.4",
               "mesh, path: '" FIELDBAKE_SOURCE "/scenes/pyramid.obj'");
  INFO(shape);
  const TestWorld world(
      "materials: {glow: {type: emissive}}\nobjects:\n"
      "  it: {position: [0, 3, 0], rotation: [20, 30, 40], scale: [1, 0.6, 0.8], material: glow, shape: " +
      shape +
      "}\n"
      "  other: {position: [1, 2.5, 0.3], material: glow, shape: sphere, radius: 0.4}");
  const Emitters& emitters = world->emitters;
  const PointReceiver receiver{Floats3::zero(), lanes({0, 1, 0})};
  Tracer tracer(world->fields, world->geometry, world->trace_settings);
  tracer.rays.from_object.fill(-1);
  const auto emitter_toward = [&](Vec3 direction) {
    tracer.rays.direction.set(0, direction);
    tracer.trace(1);
    return tracer.ends.object[0] < 0 ? -1 : emitters.find(tracer.ends.object[0], tracer.ends.primitive[0]);
  };

  const auto draw = [&](Vec3 random) -> std::optional<Vec3> {
    LightPicks picked;
    pick_light(emitters.tree(), receiver, float(random.z), everywhere(), picked);
    const Vec3 direction = plain(EmitterView(emitters, picked.light, kOrigin).sample(square_of(random)));
    return emitter_toward(direction) == picked.light.raw.raw ? std::optional(direction) : std::nullopt;
  };
  CHECK(misfit({{0, 1, 0}, 40}, draw, [&](Vec3 d) {
          LightPicks picked{emitter_toward(d), 0.0F};
          if (picked.light.raw.raw < 0) return 0.0;
          find_probability(emitters.tree(), receiver, everywhere(), picked);
          return plain(picked.probability * EmitterView(emitters, picked.light, kOrigin).pdf(lanes(d)));
        }) < kWorstFit);
}

TEST_CASE("a pixel's lighting steps are evenly spaced, however many samples it has") {
  const uint32_t count = GENERATE(3, 16, 22);
  std::vector<double> places(count);
  for (uint32_t i = 0; i < count; ++i) places[i] = plain(Sampler(7U, i, count, 0).lattice(Use::kMarch).u);
  std::ranges::sort(places);
  for (uint32_t i = 1; i < count; ++i) CHECK(places[i] - places[i - 1] == Approx(1.0 / count));
}

TEST_CASE("a pixel's samples fill each dimension evenly, and no two dimensions go together") {
  const uint32_t count = GENERATE(3, 16, 48, 1000);
  constexpr int kPixels = 200;
  double squared_errors = 0;
  for (uint32_t pixel = 0; pixel < kPixels; ++pixel) {
    std::set<int> columns;
    double both = 0;
    for (uint32_t i = 0; i < count; ++i) {
      const Sampler sampler(hash(Bits(pixel)), i, count, 2);
      const Sample2 p = sampler.square(Use::kBounce);
      columns.insert(int(double(plain(p.u)) * count));
      both += plain(p.u) < 0.5 && plain(sampler.line(Use::kLobe)) < 0.5 ? 1 : 0;
    }
    CHECK(columns.size() >= count - 1);  // rounding may take a point over a border
    squared_errors += std::pow(both / count - 0.25, 2);
  }
  // Dealing two halves out at random gives a variance of 1 / (16 count); dimensions that go together never
  // converge.
  CHECK(squared_errors / kPixels < 2.5 / (16 * count));
}

}  // namespace fieldbake::one_lane
