#include "formats/model/gltf_document.h"

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "formats/bytes.h"
#include "formats/json_nesting.h"
#include "formats/model/gltf_compression.h"

namespace fieldbake {
namespace {

constexpr const char* kVersionOne = "glTF 1 is not supported; export glTF 2";

const tinygltf::Value kNothing;

/// tinygltf knows data URIs of a few media types only. It takes the others for the names of files, and has
/// turned their pluses into spaces.
bool decode_data_uri(std::string uri, std::vector<unsigned char>& into) {
  const size_t data = uri.find(";base64,");
  if (data == uri.npos) return false;
  std::ranges::replace(uri, ' ', '+');
  std::string media_type;
  return tinygltf::DecodeDataURI(&into, media_type, uri.replace(0, data, "data:application/octet-stream"), 0,
                                 false);
}

/// Leads tinygltf's reading through ours.
struct Files {
  std::filesystem::path folder;
  FileReader read;

  static bool read_whole(std::vector<unsigned char>* into, std::string* cause, const std::string& name,
                         void* files) {
    if (name.starts_with("data:")) return decode_data_uri(name, *into);
    try {
      const Files& self = *static_cast<Files*>(files);
      const std::string bytes = read_beside(self.folder, name, self.read);
      into->assign(bytes.begin(), bytes.end());
      return true;
    } catch (const Error& error) {
      *cause = error.diagnostics()[0].message;
      return false;
    }
  }

  template <class Callbacks = tinygltf::FsCallbacks>
  Callbacks callbacks() {
    Callbacks all{};
    all.FileExists = [](const std::string&, void*) { return true; };
    all.ExpandFilePath = [](const std::string& name, void*) { return name; };
    all.ReadWholeFile = read_whole;
    all.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
      return false;
    };
    if constexpr (requires { all.GetFileSizeInBytes; }) {  // from tinygltf 2.8, to refuse large files
      all.GetFileSizeInBytes = [](size_t* size, std::string*, const std::string&, void*) {
        *size = 1;
        return true;
      };
    }
    all.user_data = this;
    return all;
  }
};

/// tinygltf would decode a plus in a file's name as a space.
void escape_pluses(std::string& text) {
  constexpr std::string_view kKey = "\"uri\"";
  for (size_t at = 0; (at = text.find(kKey, at)) != text.npos;) {
    at = text.find('"', at + kKey.size());
    if (at == text.npos || text.compare(at, 6, "\"data:") == 0) continue;
    for (++at; at < text.size() && text[at] != '"'; ++at) {
      if (text[at] == '+') text.replace(at, 1, "%2B");
    }
  }
}

/// An image in a buffer view stays there: tinygltf has not checked that `bytes` lies within the buffer.
bool keep_encoded(tinygltf::Image* image, int, std::string*, std::string*, int, int,
                  const unsigned char* bytes, int size, void*) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

/// Whatever it says of itself, glTF 1 has its meshes by name, and not in a list.
bool is_version_one(std::string_view json) {
  const nlohmann::json root = nlohmann::json::parse(json, nullptr, false);
  return root.contains("meshes") && root["meshes"].is_object();
}

/// A model can be drawn without an extension that changes only its looks.
void check_supported(const GltfDocument& document) {
  for (const std::string& name : document.extensionsRequired) {
    const auto mentions = [&](const char* word) { return name.find(word) != name.npos; };
    if (is_understood(name) ||
        std::ranges::any_of(std::array{"_materials_", "_technique", "_texture_"}, mentions))
      continue;
    throw bad_input(fmt::format(
        "the model needs the glTF extension {}, which is not supported; export it without that", name));
  }
  if (document.asset.version.starts_with('1')) throw bad_input(kVersionOne);
}

/// How an accessor's elements lie in a buffer view.
struct Elements {
  int view;
  size_t offset, count;
  int width, component_type;
  bool normalized = false;
};

template <class T>
std::vector<double> read_as(const GltfDocument& document, const Elements& elements) {
  const std::string_view bytes = view_bytes(document, elements.view);
  const size_t size = sizeof(T) * elements.width, given = document.bufferViews[elements.view].byteStride;
  const size_t stride = given > 0 ? given : size;
  if (elements.count == 0) return {};
  if (elements.offset > bytes.size() ||
      (elements.count - 1) * stride + size > bytes.size() - elements.offset) {
    throw bad_input(fmt::format("an accessor reaches past the end of buffer view {}", elements.view));
  }
  const bool scaled = elements.normalized && std::is_integral_v<T>;
  std::vector<double> numbers;
  numbers.reserve(elements.count * elements.width);
  for (size_t i = 0; i < elements.count; ++i) {
    for (int c = 0; c < elements.width; ++c) {
      const double number = number_at<T>(bytes, elements.offset + i * stride + c * sizeof(T));
      numbers.push_back(scaled ? std::max(number / std::numeric_limits<T>::max(), -1.0) : number);
    }
  }
  return numbers;
}

std::vector<double> read_elements(const GltfDocument& document, const Elements& elements) {
  switch (elements.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return read_as<int8_t>(document, elements);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read_as<uint8_t>(document, elements);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return read_as<int16_t>(document, elements);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read_as<uint16_t>(document, elements);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return read_as<uint32_t>(document, elements);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return read_as<float>(document, elements);
    default: throw bad_input(fmt::format("{} is not a glTF component type", elements.component_type));
  }
}

void apply_sparse(const GltfDocument& document, const tinygltf::Accessor& accessor, int width,
                  std::vector<double>& numbers) {
  const auto& sparse = accessor.sparse;
  const size_t count = sparse.count;
  if (count > accessor.count) throw bad_input("a sparse accessor replaces more elements than it has");
  const std::vector<double> places = read_elements(
      document,
      {sparse.indices.bufferView, size_t(sparse.indices.byteOffset), count, 1, sparse.indices.componentType});
  const std::vector<double> values =
      read_elements(document, {sparse.values.bufferView, size_t(sparse.values.byteOffset), count, width,
                               accessor.componentType, accessor.normalized});
  for (size_t i = 0; i < count; ++i) {
    if (!(places[i] >= 0 && places[i] < double(accessor.count)))
      throw bad_input("a sparse accessor's index is out of range");
    std::copy_n(&values[i * width], width, &numbers[size_t(places[i]) * width]);
  }
}

constexpr size_t kGlbHeader = 20, kFileSizeAt = 8, kJsonSizeAt = 12;

void replace_glb_json(std::string& glb, std::string json) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  glb.replace(kGlbHeader, number_at<uint32_t>(glb, kJsonSizeAt), json);
  set_number_at(glb, kFileSizeAt, uint32_t(glb.size()));
  set_number_at(glb, kJsonSizeAt, uint32_t(json.size()));
}

}  // namespace

GltfDocument parse_gltf(const std::filesystem::path& path, FileReader read, MemoryLimit& memory) {
  std::string bytes = read(path);
  const bool is_binary = bytes.starts_with("glTF");
  if (!is_binary) escape_pluses(bytes);
  if (bytes.size() > UINT32_MAX) throw bad_input("the file is over the limit of 4 GB for glTF");
  if (bytes.starts_with("glTF\1")) throw bad_input(kVersionOne);
  if (is_binary && (bytes.size() < kGlbHeader || number_at<uint32_t>(bytes, kFileSizeAt) > bytes.size())) {
    throw bad_input("the GLB file is cut short");
  }
  const std::string_view json =
      is_binary ? std::string_view(bytes).substr(kGlbHeader, number_at<uint32_t>(bytes, kJsonSizeAt)) : bytes;
  check_json_nesting(json);
  if (std::optional<std::string> plain = without_placeholders(json); plain && is_binary) {
    replace_glb_json(bytes, std::move(*plain));
  } else if (plain) {
    bytes = std::move(*plain);
  }

  Files files{path.parent_path(), read};
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(files.callbacks());
  loader.SetImageLoader(keep_encoded, nullptr);
  GltfDocument document;
  std::string errors, warnings;
  bool parsed = false;
  try {
    parsed =
        is_binary
            ? loader.LoadBinaryFromMemory(&document, &errors, &warnings,
                                          reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size())
            : loader.LoadASCIIFromString(&document, &errors, &warnings, bytes.data(), bytes.size(), "");
  } catch (const std::logic_error& error) {
    errors = error.what();
  }
  check_supported(document);
  if (!parsed && !is_binary && is_version_one(bytes)) throw bad_input(kVersionOne);
  std::ranges::replace(errors, '\n', ' ');
  if (!parsed)
    throw bad_input(fmt::format("not a readable glTF file: {}", trim(decode_text(errors.substr(0, 400)))));
  decompress(document, memory);
  return document;
}

bool is_understood(std::string_view extension) {
  constexpr std::array kUnderstood{"EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
                                   "EXT_texture_webp",           "KHR_draco_mesh_compression",
                                   "KHR_lights_punctual",        "KHR_materials_emissive_strength",
                                   "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
                                   "KHR_materials_transmission", "KHR_materials_unlit",
                                   "KHR_mesh_quantization",      "KHR_texture_transform"};
  return std::ranges::find(kUnderstood, extension) != kUnderstood.end();
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key) {
  return object.Has(key) ? object.Get(key) : kNothing;
}

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  const auto found = extensions.find(name);
  return found == extensions.end() ? kNothing : found->second;
}

Affine affine_of(std::span<const double> matrix) {
  const auto column = [&](size_t i) { return Vec3{matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]}; };
  return {transpose({{column(0), column(1), column(2)}}), column(3)};
}

std::string_view view_bytes(const GltfDocument& document, int view) {
  const tinygltf::BufferView& range = item(document.bufferViews, view, "buffer view");
  const std::string_view buffer = bytes_of(item(document.buffers, range.buffer, "buffer").data);
  if (range.byteOffset > buffer.size() || range.byteLength > buffer.size() - range.byteOffset) {
    throw bad_input(fmt::format("buffer view {} reaches past the end of its buffer", view));
  }
  return buffer.substr(range.byteOffset, range.byteLength);
}

size_t element_count(const GltfDocument& document, int index) {
  constexpr size_t kMostWithoutView = size_t{1} << 24;  // where the file's own size is no bound
  const tinygltf::Accessor& accessor = item(document.accessors, index, "accessor");
  if (accessor.count <=
      (accessor.bufferView < 0 ? kMostWithoutView : view_bytes(document, accessor.bufferView).size()))
    return accessor.count;
  throw bad_input(
      fmt::format("accessor {} claims {} elements, more than the file holds", index, accessor.count));
}

std::vector<double> read_accessor(const GltfDocument& document, int index, int width) {
  const tinygltf::Accessor& accessor = item(document.accessors, index, "accessor");
  if (tinygltf::GetNumComponentsInType(accessor.type) != width) {
    throw bad_input(fmt::format("accessor {} must have {} numbers to an element", index, width));
  }
  const size_t count = element_count(document, index);
  std::vector<double> numbers =
      accessor.bufferView < 0 ? std::vector<double>(count * width)
                              : read_elements(document, {accessor.bufferView, accessor.byteOffset, count,
                                                         width, accessor.componentType, accessor.normalized});
  if (accessor.sparse.isSparse) apply_sparse(document, accessor, width, numbers);
  return numbers;
}

std::vector<double> read_finite(const GltfDocument& document, int index, int width) {
  std::vector<double> numbers = read_accessor(document, index, width);
  if (std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) return numbers;
  throw bad_input(fmt::format("accessor {} holds a number that is not finite", index));
}

}  // namespace fieldbake
