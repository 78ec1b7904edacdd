// The skins and animations of a glTF model.
#pragma once

#include "formats/model/gltf_document.h"

namespace fieldbake {

/// In both, `places` says where each of the document's nodes is among the file's.
Skin read_gltf_skin(const GltfDocument& document, const tinygltf::Skin& source,
                    const std::vector<int>& places);

/// The file's nodes must be whole.
void read_gltf_animations(const GltfDocument& document, const std::vector<int>& places, ModelFile& file);

}  // namespace fieldbake
