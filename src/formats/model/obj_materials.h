// The materials of an OBJ model, from its MTL files.
#pragma once

#include <map>
#include <set>

#include "formats/model/model.h"
#include "formats/model/obj_statements.h"

namespace fieldbake {

struct ObjMaterial {
  uint32_t index = 0;                 ///< in the model
  Vec3 uv_scale{1, 1, 1}, uv_offset;  ///< the `-s` and `-o` of its texture
};

/// Adds a material to the model, and reads its texture, only once a face uses it.
class ObjMaterials {
 public:
  ObjMaterials(std::filesystem::path folder, FileReader read, MemoryLimit memory, Model& model)
      : folder_(std::move(folder)), read_(read), memory_(memory), model_(model) {}

  /// Reads the files that a `mtllib` names.
  void add_libraries(const std::string& names);
  ObjMaterial use(const std::string& name);

 private:
  struct Definition {
    ModelMaterial material;
    ObjMaterial use;
    bool has_color = false;
    std::string texture;  ///< relative to the model
  };

  void add_library(std::string name);
  static void read_texture_options(Statement& statement, Definition& definition);

  std::filesystem::path folder_;
  FileReader read_;
  MemoryLimit memory_;
  Model& model_;
  std::set<std::string> libraries_;
  bool lacks_library_ = false;
  std::map<std::string, Definition> definitions_;
  std::map<std::string, ObjMaterial> used_;
  std::map<std::string, std::shared_ptr<const Image>> textures_;
};

}  // namespace fieldbake
