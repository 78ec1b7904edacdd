// A parsed glTF file, and checked access to its data. Only the glTF reader's own files include this.
#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "core/error.h"
#include "formats/model/model_parts.h"

namespace fieldbake {

using GltfDocument = tinygltf::Model;

/// With its buffers decompressed, and its images still encoded.
GltfDocument parse_gltf(const std::filesystem::path& path, FileReader read, MemoryLimit& memory);

/// Whether the reader takes all of that extension.
bool is_understood(std::string_view extension);

template <class T>
const T& item(const std::vector<T>& items, int index, std::string_view noun) {
  if (size_t(index) >= items.size()) throw bad_input(fmt::format("there is no {} {}", noun, index));
  return items[index];
}

/// These give a null value for what is absent.
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key);
const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);

inline double number_or(const tinygltf::Value& value, double otherwise) {
  return value.IsNumber() ? value.GetNumberAsDouble() : otherwise;
}
inline int index_or(const tinygltf::Value& value, int otherwise = -1) {
  return value.IsInt() ? value.GetNumberAsInt() : otherwise;
}

/// Its own, or else one such as "node3".
inline std::string name_or(const std::string& name, std::string_view noun, size_t index) {
  return name.empty() ? fmt::format("{}{}", noun, index) : name;
}

/// By columns, as glTF stores its 4 x 4 matrices.
Affine affine_of(std::span<const double> matrix);

std::string_view view_bytes(const GltfDocument& document, int view);

/// Of an accessor. Throws bad_input if the file cannot hold that many.
size_t element_count(const GltfDocument& document, int index);

/// An accessor's numbers, `width` to an element: interleaved, sparse, quantised or not.
std::vector<double> read_accessor(const GltfDocument& document, int index, int width);
/// The same, but throws bad_input unless all are finite.
std::vector<double> read_finite(const GltfDocument& document, int index, int width);

}  // namespace fieldbake
