// The materials of a glTF model.
#pragma once

#include <map>

#include "formats/model/gltf_document.h"

namespace fieldbake {

/// Adds a material to the file, and decodes its textures, only once a face uses it.
class GltfMaterials {
 public:
  GltfMaterials(const GltfDocument& document, MemoryLimit& memory, ModelFile& file)
      : document_(document), memory_(memory), file_(file) {}

  /// -1 for none. Faces with none are grey, or white under vertex colours.
  const MaterialUse& use(int index, bool has_vertex_colors);

 private:
  class Reader;

  std::shared_ptr<const Image> image_of(int texture);

  const GltfDocument& document_;
  MemoryLimit& memory_;
  ModelFile& file_;
  std::map<int, MaterialUse> used_{{-1, {}}};
  std::optional<MaterialUse> white_;
  std::map<int, std::shared_ptr<const Image>> images_;
};

}  // namespace fieldbake
