// The materials of a glTF model.
#pragma once

#include <map>

#include "formats/model/gltf_document.h"

namespace fieldbake {

struct GltfMaterial {
  uint32_t index = 0;  ///< in the model
  int uv_set = 0;      ///< that its texture uses
  Mat3 uv_transform;   ///< of (u, v, 1)
};

/// Adds a material to the model, and decodes its textures, only once a face uses it.
class GltfMaterials {
 public:
  GltfMaterials(const GltfDocument& document, MemoryLimit memory, Model& model)
      : document_(document), memory_(memory), model_(model) {}

  /// -1 for none.
  GltfMaterial use(int index);

 private:
  std::shared_ptr<const Image> image_of(int texture);
  Vec3 mean_of(int texture, bool is_color);
  void set_texture(int texture, ModelMaterial& material);

  const GltfDocument& document_;
  MemoryLimit memory_;
  Model& model_;
  std::map<int, GltfMaterial> used_{{-1, {}}};
  std::map<int, std::shared_ptr<const Image>> images_;
};

}  // namespace fieldbake
