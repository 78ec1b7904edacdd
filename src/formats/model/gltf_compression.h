// glTF's Draco and meshopt extensions.
#pragma once

#include "formats/model/gltf_document.h"

namespace fieldbake {

/// A compressed file has buffers and indices that only stand for their decoded data, and tinygltf refuses
/// those. This is the JSON without them, or nothing if it is not compressed.
std::optional<std::string> without_placeholders(std::string_view json);

/// Leaves plain buffer views and accessors, which `memory` then holds.
void decompress(GltfDocument& document, MemoryLimit& memory);

}  // namespace fieldbake
