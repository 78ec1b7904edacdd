#include "formats/model/gltf_compression.h"

#include <nlohmann/json.hpp>

#include "core/buffer.h"
#include "formats/codecs.h"

namespace fieldbake {
namespace {

constexpr const char *kDraco = "KHR_draco_mesh_compression", *kMeshopt = "EXT_meshopt_compression";

/// Returns the new buffer's index.
int add_buffer(GltfDocument& document, size_t size, MemoryLimit& memory) {
  memory.check(double(size), "decompressed meshes");
  memory.held += double(size);
  document.buffers.emplace_back().data.resize(size);
  return int(document.buffers.size() - 1);
}

void decompress_view(GltfDocument& document, size_t index, MemoryLimit& memory) {
  constexpr size_t kMostGain = 1024;  // far more than the format can pack into a byte
  tinygltf::BufferView& view = document.bufferViews[index];
  const tinygltf::Value& settings = extension(view.extensions, kMeshopt);
  if (!settings.IsObject()) return;
  const auto size = [&](const char* key) { return size_t(std::max(index_or(member(settings, key)), 0)); };
  const auto word = [&](const char* key) { return member(settings, key).Get<std::string>(); };
  view.buffer = index_or(member(settings, "buffer"));
  view.byteOffset = size("byteOffset");
  view.byteLength = size("byteLength");
  const std::string packed(view_bytes(document, int(index)));
  const MeshoptStream stream{packed, size("count"), size("byteStride"), word("mode"), word("filter")};

  const auto damaged = [&] {
    return bad_input(fmt::format("the meshopt data of buffer view {} is damaged", index));
  };
  view.byteOffset = 0;
  view.byteLength = stream.count * stream.stride;
  if (view.byteLength == 0 || view.byteLength > kMostGain * packed.size()) throw damaged();
  view.buffer = add_buffer(document, view.byteLength, memory);
  if (!codecs().decode_meshopt(stream, document.buffers.back().data.data())) throw damaged();
}

/// Returns the new accessor's index.
template <class Number>
int add_accessor(GltfDocument& document, const std::vector<Number>& numbers, int width, MemoryLimit& memory) {
  const std::string_view bytes = bytes_of(numbers);
  tinygltf::BufferView& view = document.bufferViews.emplace_back();
  view.buffer = add_buffer(document, bytes.size(), memory);
  view.byteLength = bytes.size();
  std::ranges::copy(bytes, document.buffers.back().data.begin());
  tinygltf::Accessor& accessor = document.accessors.emplace_back();
  accessor.bufferView = int(document.bufferViews.size() - 1);
  accessor.componentType =
      std::is_integral_v<Number> ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.type = width == 1 ? TINYGLTF_TYPE_SCALAR : width;  // a vector's type is its width
  accessor.count = numbers.size() / width;
  return int(document.accessors.size() - 1);
}

/// The integer that stands for 1.
float unit_of(const tinygltf::Accessor& accessor) {
  switch (accessor.normalized ? accessor.componentType : 0) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return INT8_MAX;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return UINT8_MAX;
    case TINYGLTF_COMPONENT_TYPE_SHORT: return INT16_MAX;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return UINT16_MAX;
    default: return 1;
  }
}

void decompress_primitive(GltfDocument& document, tinygltf::Primitive& primitive, MemoryLimit& memory) {
  const tinygltf::Value& settings = extension(primitive.extensions, kDraco);
  if (!settings.IsObject()) return;
  const int view = index_or(member(settings, "bufferView"));
  const auto damaged = [&] {
    return bad_input(fmt::format("the Draco data of buffer view {} is damaged", view));
  };
  std::optional<DracoMesh> mesh = codecs().decode_draco(view_bytes(document, view));
  if (!mesh) throw damaged();
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.indices = add_accessor(document, mesh->indices, 1, memory);
  for (auto& [name, accessor] : primitive.attributes) {
    const int id = index_or(member(member(settings, "attributes"), name));
    if (id < 0) continue;
    auto [width, numbers] = mesh->attributes[id];
    if (width < 1 || width > 4) throw damaged();
    const float unit = unit_of(item(document.accessors, accessor, "accessor"));
    for (float& number : numbers) number /= unit;
    accessor = add_accessor(document, numbers, width, memory);
  }
}

}  // namespace

std::optional<std::string> without_placeholders(std::string_view json) {
  if (json.find(kDraco) == json.npos && json.find(kMeshopt) == json.npos) return {};
  try {
    nlohmann::json root = nlohmann::json::parse(json);
    const auto list = [](nlohmann::json& owner, const char* key) -> nlohmann::json& {
      return owner.emplace(key, nlohmann::json::array()).first.value();
    };
    const auto settings = [](const nlohmann::json& owner, const char* name) {
      return owner.value("extensions", nlohmann::json::object()).value(name, nlohmann::json::object());
    };
    for (nlohmann::json& buffer : list(root, "buffers")) {
      if (settings(buffer, kMeshopt).value("fallback", false))
        buffer = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
    }
    for (nlohmann::json& mesh : list(root, "meshes")) {
      for (nlohmann::json& primitive : list(mesh, "primitives")) {
        if (!settings(primitive, kDraco).empty()) primitive.erase("indices");
      }
    }
    return root.dump();
  } catch (const nlohmann::json::exception&) {
    return {};  // tinygltf will say what is wrong
  }
}

void decompress(GltfDocument& document, MemoryLimit& memory) {
  for (size_t view = 0; view < document.bufferViews.size(); ++view) decompress_view(document, view, memory);
  for (tinygltf::Mesh& mesh : document.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) decompress_primitive(document, primitive, memory);
  }
}

}  // namespace fieldbake
