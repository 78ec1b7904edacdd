#include "formats/model/gltf_materials.h"

#include "simd/maths.h"

namespace fieldbake {
namespace {

using tinygltf::Value;

constexpr int kRed = 0, kGreen = 1, kBlue = 2, kAlpha = 3;

Vec3 vector_or(const Value& list, Vec3 vector) {
  for (int i = 0; i < 3 && size_t(i) < list.ArrayLen(); ++i) vector[i] = number_or(list.Get(i), vector[i]);
  return vector;
}

Vec3 vector_or(const std::vector<double>& list, Vec3 otherwise) {
  return list.size() < 3 ? otherwise : Vec3{list[0], list[1], list[2]};
}

Vec3 within(Vec3 color, double most) { return min(max(Vec3{}, color), Vec3::all(most)); }
double share(double number) { return std::clamp(number, 0.0, 1.0); }

Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::kClamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror : Wrap::kRepeat;
}

/// KHR_texture_transform: scale, then rotation, then offset.
UvMapping mapping_of(int set, const Value& transform) {
  const double rotation = std::clamp(number_or(member(transform, "rotation"), 0), -1e9, 1e9);
  const auto [sin, cos] = maths::sin_cos_turns(rotation / (2 * kPi));
  const Vec3 scale = vector_or(member(transform, "scale"), {1, 1, 1});
  const Vec3 offset = vector_or(member(transform, "offset"), {});
  return {
      index_or(member(transform, "texCoord"), set),
      {{{{cos * scale.x, sin * scale.y, offset.x}, {-sin * scale.x, cos * scale.y, offset.y}, {0, 0, 1}}}}};
}

/// Where a material names a texture.
struct TextureInfo {
  int index;  ///< -1 for none
  UvMapping mapping;
};

template <class Parsed>
TextureInfo info_of(const Parsed& info) {
  return {info.index, mapping_of(info.texCoord, extension(info.extensions, "KHR_texture_transform"))};
}

TextureInfo info_of(const Value& info) {
  return {index_or(member(info, "index")),
          mapping_of(index_or(member(info, "texCoord"), 0),
                     member(member(info, "extensions"), "KHR_texture_transform"))};
}

}  // namespace

/// Reads one material. A factor is often 1 only so that its texture decides, so without that texture it would
/// make the whole model glow, or turn it to metal or glass.
class GltfMaterials::Reader {
 public:
  Reader(GltfMaterials& owner, const tinygltf::Material& source, MaterialUse& use)
      : owner_(owner), source_(source), use_(use) {}

  ModelMaterial read() {
    use_.mappings.clear();
    const Value& glossy = settings("KHR_materials_pbrSpecularGlossiness");
    if (settings("KHR_materials_unlit").IsObject()) {
      material_.kind = ModelMaterial::kUnlit;
      read_base_color();
    } else {
      glossy.IsObject() ? read_specular_glossiness(glossy) : read_metallic_roughness();
      read_emission();
      lay(info_of(source_.normalTexture), material_.normal_map);
      material_.normal_strength = std::clamp(source_.normalTexture.scale, -100.0, 100.0);
    }
    if (source_.occlusionTexture.index >= 0) material_.left_out.insert("the occlusion texture");
    for (const auto& entry : source_.extensions) {
      if (!is_understood(entry.first)) material_.left_out.insert(entry.first);
    }
    return material_;
  }

 private:
  const Value& settings(const std::string& name) const { return extension(source_.extensions, name); }

  /// False if the texture is named, but cannot be had.
  bool lay(const TextureInfo& info, ModelTexture& map, int channel = kRed) {
    if (info.index < 0) return true;
    map = {.image = owner_.image_of(info.index), .channel = channel};
    if (!map.image) return false;
    map.uv_set = use_.set_for(info.mapping);
    if (const int index = owner_.document_.textures[info.index].sampler; index >= 0) {
      const tinygltf::Sampler& sampler = item(owner_.document_.samplers, index, "sampler");
      map.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
      map.is_nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    return true;
  }

  void set_color(Vec3 factor, double alpha, const TextureInfo& info) {
    material_.color = within(factor, 1);
    use_.set_for(info.mapping);
    lay(info, material_.color_map);
    if (source_.alphaMode != "MASK" && source_.alphaMode != "BLEND") return;
    material_.alpha = share(alpha);
    material_.takes_vertex_alpha = true;
    lay(info, material_.alpha_map, kAlpha);
    if (source_.alphaMode == "MASK") material_.alpha_cutoff = std::clamp(source_.alphaCutoff, 0.0, 2.0);
  }

  void read_base_color() {
    const std::vector<double>& factor = source_.pbrMetallicRoughness.baseColorFactor;
    set_color(vector_or(factor, Vec3::all(1)), factor.size() > 3 ? factor[3] : 1,
              info_of(source_.pbrMetallicRoughness.baseColorTexture));
  }

  void read_metallic_roughness() {
    const tinygltf::PbrMetallicRoughness& pbr = source_.pbrMetallicRoughness;
    material_.kind = ModelMaterial::kMetallicRoughness;
    read_base_color();
    const TextureInfo both = info_of(pbr.metallicRoughnessTexture);
    material_.metallic = lay(both, material_.metallic_map, kBlue) ? share(pbr.metallicFactor) : 0;
    material_.roughness = share(pbr.roughnessFactor);
    lay(both, material_.roughness_map, kGreen);

    const Value& clear = settings("KHR_materials_transmission");
    if (lay(info_of(member(clear, "transmissionTexture")), material_.transmission_map))
      material_.transmission = share(number_or(member(clear, "transmissionFactor"), 0));
    material_.ior = std::clamp(number_or(member(settings("KHR_materials_ior"), "ior"), 1.5), 1.0, 100.0);
    // An opaque surface reflects as an index of 1.5 does.
    if (material_.transmission == 0 && std::abs(material_.ior - 1.5) > 0.1)
      material_.left_out.insert("the index of refraction of what is opaque");
  }

  void read_specular_glossiness(const Value& glossy) {
    const Value& diffuse = member(glossy, "diffuseFactor");
    material_.kind = ModelMaterial::kSpecularGlossiness;
    set_color(vector_or(diffuse, Vec3::all(1)), diffuse.ArrayLen() > 3 ? number_or(diffuse.Get(3), 1) : 1,
              info_of(member(glossy, "diffuseTexture")));
    const TextureInfo both = info_of(member(glossy, "specularGlossinessTexture"));
    if (!lay(both, material_.specular_map)) return;
    material_.specular = within(vector_or(member(glossy, "specularFactor"), Vec3::all(1)), 1);
    material_.roughness = share(number_or(member(glossy, "glossinessFactor"), 1));
    lay(both, material_.roughness_map, kAlpha);
  }

  void read_emission() {
    if (!lay(info_of(source_.emissiveTexture), material_.emission_map)) return;
    const double strength =
        number_or(member(settings("KHR_materials_emissive_strength"), "emissiveStrength"), 1);
    material_.emission = within(vector_or(source_.emissiveFactor, {}) * strength, kLargestModelNumber);
  }

  GltfMaterials& owner_;
  const tinygltf::Material& source_;
  MaterialUse& use_;
  ModelMaterial material_;
};

std::shared_ptr<const Image> GltfMaterials::image_of(int texture) {
  const tinygltf::Texture& source = item(document_.textures, texture, "texture");
  const int index =
      index_or(member(extension(source.extensions, "EXT_texture_webp"), "source"), source.source);
  if (images_.contains(index)) return images_[index];
  const tinygltf::Image* image = index < 0 ? nullptr : &item(document_.images, index, "image");
  const bool is_file = image && !image->uri.empty() && !image->uri.starts_with("data:");
  const auto bytes = [&] {
    if (!image) throw bad_input("it has no PNG, JPEG or WebP image");
    if (image->bufferView >= 0) return std::string(view_bytes(document_, image->bufferView));
    if (image->image.empty()) throw bad_input(is_file ? "cannot read its file" : "its data is not in base64");
    return std::string(bytes_of(image->image));
  };
  return images_[index] = load_texture(is_file ? image->uri : std::to_string(texture), bytes, Exif::kIgnored,
                                       memory_, file_);
}

const MaterialUse& GltfMaterials::use(int index, bool has_vertex_colors) {
  const auto next = uint32_t(file_.materials.size());
  if (index < 0 && has_vertex_colors) {
    if (!white_) file_.materials.push_back({.color = Color(1)});
    return white_ ? *white_ : white_.emplace(MaterialUse{next});
  }
  const auto [entry, is_new] = used_.try_emplace(std::max(index, -1), MaterialUse{next});
  if (!is_new) return entry->second;
  const tinygltf::Material& source = item(document_.materials, index, "material");
  file_.materials.push_back(Reader(*this, source, entry->second).read());
  file_.materials.back().name = name_or(source.name, "material", index);
  return entry->second;
}

}  // namespace fieldbake
