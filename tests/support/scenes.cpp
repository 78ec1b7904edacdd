#include "support/scenes.h"

#include <unistd.h>

#include "core/file.h"
#include "pipeline/baking.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

void compute(const std::shared_ptr<Frame>& frame, const std::vector<BakeRef>& refs) {
  for (const BakeRef& ref : refs) frame->want(ref);
  Observer deaf;
  bake_now(frame, {}, {}, deaf);
}

struct SceneFile {
  fs::path path = fs::temp_directory_path() / ("fieldbake-test-" + std::to_string(getpid())) / "scene.yaml";

  ~SceneFile() {
    std::error_code ignored;
    fs::remove_all(path.parent_path(), ignored);
  }
};

}  // namespace

std::shared_ptr<Frame> load_text(const std::string& yaml, double time, const Overrides& overrides) {
  const SceneFile file;
  write_bytes(file.path, yaml);
  const auto loaded = std::make_shared<LoadedScene>(file.path, overrides);
  loaded->scene.errors().raise();
  auto frame = std::make_shared<Frame>(loaded, time);
  compute(frame, frame->snapshot().picture_provenance().refs);
  return frame;
}

GridPtr bake_text(const std::string& yaml, const std::string& ref, double time) {
  const std::shared_ptr<Frame> frame = load_text(yaml, time);
  const BakeRef wanted{{ref}};
  compute(frame, {wanted});
  return {frame, &frame->grid(wanted)};
}

std::string errors_of(const std::string& yaml, const Overrides& overrides) {
  try {
    load_text(yaml, 0, overrides);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace fieldbake
