#include "formats/model/gltf_document.h"

#include "core/text.h"
#include "formats/bytes.h"
#include "formats/json_nesting.h"
#include "formats/model/model_parts.h"

namespace fieldbake {
namespace {

constexpr const char* kVersionOne = "glTF 1 is not supported; export glTF 2";

/// Leads tinygltf's reading through ours.
struct Files {
  std::filesystem::path folder;
  FileReader read;

  static bool read_whole(std::vector<unsigned char>* into, std::string* cause, const std::string& name,
                         void* files) {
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

void check_supported(const GltfDocument& document) {
  constexpr std::array kUnderstood{
      "KHR_lights_punctual", "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
      "KHR_materials_unlit", "KHR_mesh_quantization",           "KHR_texture_transform"};
  for (const std::string& name : document.extensionsRequired) {
    if (std::ranges::find(kUnderstood, name) != kUnderstood.end()) continue;
    throw bad_input(
        fmt::format("the model needs the glTF extension {}, which is not supported; export it without{}",
                    name, name == "KHR_draco_mesh_compression" ? " Draco compression" : " that"));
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

}  // namespace

GltfDocument parse_gltf(const std::filesystem::path& path, FileReader read) {
  constexpr size_t kGlbHeader = 20, kFileSizeAt = 8, kJsonSizeAt = 12;
  std::string bytes = read(path);
  const bool is_binary = bytes.starts_with("glTF");
  if (!is_binary) escape_pluses(bytes);
  if (bytes.size() > UINT32_MAX) throw bad_input("the file is over the limit of 4 GB for glTF");
  if (bytes.starts_with("glTF\1")) throw bad_input(kVersionOne);
  if (is_binary && (bytes.size() < kGlbHeader || number_at<uint32_t>(bytes, kFileSizeAt) > bytes.size())) {
    throw bad_input("the GLB file is cut short");
  }
  check_json_nesting(is_binary
                         ? std::string_view(bytes).substr(kGlbHeader, number_at<uint32_t>(bytes, kJsonSizeAt))
                         : bytes);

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
  std::ranges::replace(errors, '\n', ' ');
  if (!parsed)
    throw bad_input(fmt::format("not a readable glTF file: {}", trim(decode_text(errors.substr(0, 400)))));
  return document;
}

std::string_view view_bytes(const GltfDocument& document, int view) {
  const tinygltf::BufferView& range = item(document.bufferViews, view, "buffer view");
  const std::string_view buffer = bytes_of(item(document.buffers, range.buffer, "buffer").data);
  if (range.byteOffset > buffer.size() || range.byteLength > buffer.size() - range.byteOffset) {
    throw bad_input(fmt::format("buffer view {} reaches past the end of its buffer", view));
  }
  return buffer.substr(range.byteOffset, range.byteLength);
}

std::vector<double> read_accessor(const GltfDocument& document, int index, int width) {
  const tinygltf::Accessor& accessor = item(document.accessors, index, "accessor");
  if (tinygltf::GetNumComponentsInType(accessor.type) != width) {
    throw bad_input(fmt::format("accessor {} must have {} numbers to an element", index, width));
  }
  // Without a buffer view the file's own size is no bound on the count.
  if (accessor.count > (accessor.bufferView < 0 ? size_t{1} << 24 : 3 * kMostGltfElements)) {
    throw bad_input(
        fmt::format("accessor {} claims {} elements, which is over the limit", index, accessor.count));
  }
  std::vector<double> numbers =
      accessor.bufferView < 0
          ? std::vector<double>(accessor.count * width)
          : read_elements(document, {accessor.bufferView, accessor.byteOffset, accessor.count, width,
                                     accessor.componentType, accessor.normalized});
  if (accessor.sparse.isSparse) apply_sparse(document, accessor, width, numbers);
  return numbers;
}

}  // namespace fieldbake
