#include "geometry/posed_model.h"

#include <fmt/core.h>
#include <unistd.h>

#include "core/buffer.h"
#include "core/file.h"
#include "pipeline/frame.h"
#include "support/catch.h"

namespace fieldbake {

TEST_CASE("frames share the trees of a still set and of a moving prop") {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("fieldbake-shot-{}", getpid());
  // A triangle; two times; and two places, of which the second is (4, 0, 0).
  write_bytes(folder / "shot.bin",
              bytes_of(std::array<float, 17>{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 4, 0, 0}));
  write_bytes(folder / "shot.gltf",
              R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "shot.bin", "byteLength": 68}],
      "bufferViews": [{"buffer": 0, "byteLength": 68}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                    {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                    {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [0, 0, 1]}, {"mesh": 0}],
      "animations": [{"samplers": [{"input": 1, "output": 2}],
                      "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}]})");
  write_bytes(folder / "shot.yaml", "objects: {shot: {shape: mesh, path: shot.gltf, animate: true}}");
  const auto loaded = std::make_shared<LoadedScene>(folder / "shot.yaml", Overrides{});
  const Frame first(loaded, 0), later(loaded, 0.25);
  const auto instances_in = [](const Frame& frame) {
    return PosedModel(std::get<MeshShape>(frame.snapshot().objects[0].value.shape), frame).instances();
  };
  const std::vector<MeshInstance> before = instances_in(first), after = instances_in(later);
  std::filesystem::remove_all(folder);

  REQUIRE((before.size() == 2 && after.size() == 2));
  CHECK(before[0].mesh->model().triangles.size() == 2);
  CHECK((after[0].mesh == before[0].mesh && after[1].mesh == before[1].mesh));
  CHECK(after[1].model_from_mesh.offset == Vec3{1, 0, 0});
}

}  // namespace fieldbake
