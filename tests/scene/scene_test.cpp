#include <fmt/core.h>

#include "support/catch.h"
#include "support/scenes.h"

namespace fieldbake {
namespace {

Digest picture_digest(const std::string& yaml, double time = 0) {
  return load_text(yaml, time)->snapshot().picture_provenance().digest;
}

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

}  // namespace

TEST_CASE("a scene means the same however it was typed or saved") {
  const std::string clean =
      "camera:\n  type: equirect\n  fov: 10\nrender: {samples: 1000, transparent: true}\n";
  const std::vector<std::string> forms{
      "\xEF\xBB\xBF" + clean,
      as_utf16(clean),
      "---\n# caf\xE9 \x93quoted\x94\n" + clean + "...\n",
      "camera:\r\n  type: EquiRect\r\n  fov: 010 \t\r\nrender: {samples: 1e3, transparent: Yes}",
      "render: {transparent: on, samples: 1000.0}\ncamera: {fov: '10', type: equirect} # it's fine",
      "{\n\t\"camera\":{\"type\":\"equirect\",\n\t\t\"fov\":10},\n\t\"render\": " +
          std::string(R"({"samples": 1000, "transparent": true}})"),
      R"({"$schema": "s.json", "vars": {"by": "\ud83d\ude00"}, "materials": [],
 "camera": {"type": "equirect", "fov": 10}, "render": {"samples": 1000, "transparent": true}})",
      R"(vars: {base: &b {type: equirect, fov: 3}, n: 1, many: '${n}000'}
camera: {<<: *b, fov: '${n:01}0'}
render: {samples: $many, transparent: true})",
      "camera: {type: equirect, fov: {keys: {'-1': 5, 1: 15}}}\nrender: {samples: 1000, transparent: true}",
  };
  for (const std::string& form : forms) {
    INFO(form);
    CHECK((picture_digest(form) == picture_digest(clean)));
  }
  CHECK((picture_digest("camera: {type: equirect, fov: 11}\nrender: {samples: 1000, transparent: true}") !=
         picture_digest(clean)));
}

TEST_CASE("a variable goes into a text as what it means, unless it is quoted") {
  const auto path_with = [](const std::string& value) {
    return load_text("vars: {v: " + value + "}\noutputs: [{path: a-$v.exr}]")
        ->snapshot()
        .outputs->at(0)
        .path.text;
  };
  for (const char* ten : {"10", "010", "1e1", "10.0", "+10"}) CHECK(path_with(ten) == "a-10.exr");
  CHECK(path_with("'010'") == "a-010.exr");
  CHECK(load_text("vars: {v: 1}\noutputs: [{path: a-$v.exr}]", 0, {{"v=010"}})
            ->snapshot()
            .outputs->at(0)
            .path.text == "a-010.exr");
  CHECK(path_with("0.50") == "a-0.50.exr");
  CHECK(path_with(R"("d\textures\new")") == "a-d/textures/new.exr");
  CHECK(path_with(R"("\ud83d\ude00\u00e9")") == "a-😀é.exr");
}

TEST_CASE("a number as a key is the same key however it is spelt") {
  const auto frame =
      load_text("camera: {fov: {keys: {0: 10, 10.0: 20}}}", 10, {{}, {"camera.fov.keys.010=30"}});
  CHECK(frame->snapshot().camera->fov == 30);
}

TEST_CASE("an error names its place and its cause") {
  const std::vector<std::array<std::string, 3>> cases{
      {"camera:\n  fvo: 3", ":2:3: error", "did you mean 'fov'"},
      {"camera:\n  fov: 200", ":2:8:", "below 180"},
      {"camera:\n  fov: .nan", ":2:8:", "finite"},
      {"camera:\n  fov: 4\n  fov: 5", ":3:3:", "repeated key"},
      {"camera:\n  fov: 45,5", ":2:8:", "decimal comma"},
      {"camera: {fov: 45,5}", ":1:18:", "decimal comma"},
      {"camera: {position: [0,5, 1, 2]}", ":1:20:", "decimal comma"},
      {"camera: {fov: {keys: {0: 30, 2,5: 40}}}", ":1:30:", "decimal comma"},
      {"fields: {f: {type: stratified, size: 1, profile: {0: 1, 0,5: 2}}}", ":1:57:", "decimal comma"},
      {"environment: {color: [0,5]}", ":1:22:", "decimal comma"},
      {"frames: {range: 3,7}", ":1:19:", "in quotes"},
      {"frames: 1-48", ":1:9:", "{range: ...}"},
      {"environment:\n  color:\n    - 1\n    - #ff0000\n    - 1", ":4:7:", "in quotes"},
      {"outputs:\n  - path: ####.png", ":2:11:", "in quotes"},
      {"outputs:\n  - path: %04d.png", ":2:11:", "needs quotes"},
      {"outputs: [{path: a.fga}]", ":1:18:", "name one with 'bake'"},
      {"objects: {a: {shape: box, material: glass}}", ":1:37:", "{type: glass}"},
      {"camera: {position: [1 2 3]}", ":1:21:", "needs commas"},
      {"camera:\n\tfov: 4", ":2:1:", "tab"},
      {"environment:\n  color: #ff0000", ":2:10:", "in quotes"},
      {"environment: {color: #ff0000}", ":1:22:", "in quotes"},
      {"vars: {s: 1}\nrender: {seed: ${s}}", ":2:16:", "needs quotes"},
      {"outputs:\n  - path: \"a.exr\n  - path: \"b.exr\"", ":2:11:", "never closed"},
      {"vars: {seed: 1}\nrender: {seed: $sed}", ":2:16:", "did you mean 'seed'"},
      {"vars: {a: $b, b: $a}", ":1:", "cycle"},
      {"render: {samples: 1.5}", ":1:19:", "whole number"},
      {"render: {size: [40000, 2]}", ":1:16:", "32768"},
      {"objects: {é: {shape: sphear}}", ":1:22:", "did you mean 'sphere'"},
      {"objects: {a: {shape: box, radius: 1}}", ":1:27:", "'shape: sphere'"},
      {"objects: {a: {radius: 1}}", ":1:14:", "required key 'shape'"},
      {"materials: {gold: {}}\nobjects: {a: {shape: box, material: golf}}", ":2:37:", "did you mean 'gold'"},
      {"objects: {a: {shape: mesh, path: gone.obj}}", ":1:34:", "gone.obj"},
      {"fields: {f: {type: radial, inverse_square: true}}", ":1:44:", "inner_radius"},
      {"bakes: {a: {type: noise, size: [2, 2], modulate: a}}", ":1:50:", "cycle: a -> a"},
      {"bakes: {a: {type: noise, size: [2000, 2000, 2000]}}", ":1:32:", "2^31"},
      {"outputs: [{path: a.tif}]", ":1:18:", ".exr, .png"},
      {"frames: {range: 5-1}", ":1:17:", "backward"},
      {"include: [scene.yaml]", ":1:11:", "include cycle"},
      {"vars: &a {b: *a}", ":1:14:", "cycle"},
      {"version: 2\nnew: 1", ":1:10:", "version 2"},
      {"camera: {}\n---\nrender: {}", ":3:1:", "second YAML document"},
      {",", ":1:1:", "does not belong"},
      {"a: " + std::string(100, '['), ":1:", "64 levels"},
  };
  for (const auto& [yaml, place, cause] : cases) {
    INFO(yaml);
    CHECK_THAT(errors_of(yaml), ContainsSubstring(place) && ContainsSubstring(cause));
  }
}

TEST_CASE("a list is not blamed on a decimal comma where that would not mend it") {
  for (const char* yaml : {"camera: {position: [1,2]}", "camera: {fov: [1,0.5,0.1]}"}) {
    CHECK_THAT(errors_of(yaml), ContainsSubstring("but is a list") && !ContainsSubstring("decimal"));
  }
}

TEST_CASE("all errors come in one run, in order, each with its line and a caret") {
  const std::string errors =
      errors_of("render: {samples: 0}\nobjects: {a: {shape: box, material: x}}\ncamra: {}\n");
  CHECK_THAT(errors, ContainsSubstring("\n  render: {samples: 0}\n                    ^\n"));
  CHECK(errors.find(":1:19:") < errors.find(":2:37:"));
  CHECK(errors.find(":2:37:") < errors.find(":3:1:"));
  CHECK(errors.find(":3:1:") != std::string::npos);
}

TEST_CASE("bombs of aliases and variables are refused") {
  std::string aliases = "vars:\n  v0: &v0 [1]\n", texts = "vars:\n  v0: abcdefgh\n";
  for (int i = 1; i < 40; ++i) {
    aliases += fmt::format("  v{0}: &v{0} [*v{1}, *v{1}]\n", i, i - 1);
    texts += fmt::format("  v{0}: $v{1}$v{1}\n", i, i - 1);
  }
  CHECK_THAT(errors_of(aliases), ContainsSubstring("5 million values"));
  CHECK_THAT(errors_of(texts), ContainsSubstring("64 MB"));
}

TEST_CASE("keyed values ease, hold and repeat") {
  const auto fov_at = [](const std::string& more, double time) {
    return load_text("camera: {fov: {keys: {1: 10, 3: 50}" + more + "}}", time)->snapshot().camera->fov;
  };
  CHECK(fov_at("", 0) == 10);
  CHECK(fov_at("", 1.5) == 20);
  CHECK(fov_at("", 9) == 50);
  CHECK(fov_at(", ease: smooth", 1.5) == 16.25);
  CHECK(fov_at(", repeat: true", 5.5) == 20);
  const auto sky =
      load_text("environment: {color: {keys: {0: '#ff0000', 2: 1}}}", 1)->snapshot().environment.type;
  CHECK(length(std::get<ColorSky>(sky).color - Vec3{1, 0.5, 0.5}) < 1e-12);
}

TEST_CASE("the command line sets variables and keys, and is checked as the file is") {
  const std::string yaml =
      "vars: {seed: 1}\nrender: {seed: $seed}\noutputs: [{path: 'a$$_${seed:03}_$scene.exr'}]";
  const auto frame = load_text(
      yaml, 0,
      {{"seed=7"}, {"outputs.0.exposure=2", "camera.position[1]=4", "camera={position: [1, 2, 3]}"}});
  CHECK(frame->snapshot().render.seed == 7);
  CHECK(frame->snapshot().outputs->at(0).path.text == "a$_007_scene.exr");
  CHECK(frame->snapshot().outputs->at(0).exposure == 2);
  CHECK((frame->snapshot().camera->position == Vec3{1, 4, 3}));
  CHECK_THAT(errors_of(yaml, {{"sede=7"}}), ContainsSubstring("did you mean 'seed'"));
  CHECK_THAT(errors_of(yaml, {{}, {"render.samples=0"}}), ContainsSubstring("--set render.samples"));
}

TEST_CASE("frame ranges and frame numbers") {
  CHECK(parse_range("7, 1-5x2,3") == std::vector{1, 3, 5, 7});
  CHECK(with_frame_number("a.####.%03d.#.exr", 12) == "a.0012.012.12.exr");
  CHECK(with_frame_number("take#1.##.exr", 3, "take#1") == "take#1.03.exr");
}

}  // namespace fieldbake
