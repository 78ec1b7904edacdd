#include "formats/model/model.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "formats/model/gltf.h"
#include "formats/model/obj.h"

namespace fieldbake {

Model decode_model(const std::filesystem::path& path, FileReader read, MemoryLimit memory) {
  const std::string extension = extension_of(path);
  try {
    if (extension != ".obj" && extension != ".gltf" && extension != ".glb") {
      throw bad_input(fmt::format("a model must be .obj, .gltf or .glb, not '{}'", extension));
    }
    Model model = extension == ".obj" ? decode_obj(path, read, memory) : decode_gltf(path, read, memory);
    if (model.triangles.empty()) throw bad_input("the model has no faces; points and lines are not drawn");
    return model;
  } catch (const Error& error) {
    throw error.at(SourceLocation::of_file(path));
  }
}

}  // namespace fieldbake
