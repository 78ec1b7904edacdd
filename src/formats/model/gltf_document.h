// A parsed glTF file, and checked access to its data. Only the glTF reader's own files include this.
#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "core/error.h"
#include "formats/model/model.h"

namespace fieldbake {

using GltfDocument = tinygltf::Model;

inline constexpr size_t kMostGltfElements = size_t{1} << 28;

/// With its buffers, and its images still encoded.
GltfDocument parse_gltf(const std::filesystem::path& path, FileReader read);

template <class T>
const T& item(const std::vector<T>& items, int index, std::string_view noun) {
  if (size_t(index) >= items.size()) throw bad_input(fmt::format("there is no {} {}", noun, index));
  return items[index];
}

std::string_view view_bytes(const GltfDocument& document, int view);

/// An accessor's numbers, `width` to an element: interleaved, sparse, quantised or not.
std::vector<double> read_accessor(const GltfDocument& document, int index, int width);

}  // namespace fieldbake
