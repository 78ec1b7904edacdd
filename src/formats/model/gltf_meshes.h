// The meshes of a glTF model.
#pragma once

#include "formats/model/gltf_materials.h"

namespace fieldbake {

/// Whether the primitive is drawn; points and lines are not.
bool has_faces(const tinygltf::Primitive& primitive);

/// All its primitives that have faces, as one. `memory` then holds it.
ModelMesh read_gltf_mesh(const GltfDocument& document, const tinygltf::Mesh& mesh, GltfMaterials& materials,
                         MemoryLimit& memory);

}  // namespace fieldbake
