// The materials of an OBJ model, from its MTL files.
#pragma once

#include <map>
#include <set>

#include "formats/model/model_parts.h"
#include "formats/model/obj_statements.h"

namespace fieldbake {

/// A statement such as `map_Kd -s 2 2 oak.png`.
struct MtlMap {
  std::string file;  ///< relative to the model
  UvMapping mapping;
  Wrap wrap = Wrap::kRepeat;
  std::optional<int> channel;
  double bump_strength = 1;
};

struct MtlDefinition {
  ModelMaterial material;
  std::map<std::string, MtlMap> maps;  ///< by keyword, in lower case
  bool has_color = false, has_dissolve = false;
};

/// Adds a material to the file, and reads its textures, only once a face uses it.
class ObjMaterials {
 public:
  ObjMaterials(std::filesystem::path folder, FileReader read, MemoryLimit memory, ModelFile& file)
      : folder_(std::move(folder)), read_(read), memory_(memory), file_(file) {}

  /// Reads the files that a `mtllib` names.
  void add_libraries(const std::string& names);
  MaterialUse use(const std::string& name);

 private:
  void add_library(std::string name);
  ModelTexture texture_of(const MtlMap& map, MaterialUse& use);
  ModelMaterial with_maps(const MtlDefinition& definition, MaterialUse& use);

  std::filesystem::path folder_;
  FileReader read_;
  MemoryLimit memory_;
  ModelFile& file_;
  std::set<std::string> libraries_;
  bool lacks_library_ = false;
  std::map<std::string, MtlDefinition> definitions_;
  std::map<std::string, MaterialUse> used_;
  std::map<std::string, std::shared_ptr<const Image>> textures_;
};

}  // namespace fieldbake
