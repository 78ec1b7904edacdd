#include "formats/model/gltf_materials.h"

#include "formats/model/model_parts.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

using tinygltf::Value;

const Value kNothing;

const Value& member(const Value& object, const std::string& key) {
  return object.Has(key) ? object.Get(key) : kNothing;
}

const Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  const auto found = extensions.find(name);
  return found == extensions.end() ? kNothing : found->second;
}

double number_or(const Value& value, double otherwise) {
  return value.IsNumber() ? value.GetNumberAsDouble() : otherwise;
}
int index_or(const Value& value, int otherwise) { return value.IsInt() ? value.GetNumberAsInt() : otherwise; }

Vec3 vector_or(const Value& list, Vec3 vector) {
  for (int i = 0; i < 3 && size_t(i) < list.ArrayLen(); ++i) vector[i] = number_or(list.Get(i), vector[i]);
  return vector;
}

Vec3 vector_or(const std::vector<double>& list, Vec3 otherwise) {
  return list.size() < 3 ? otherwise : Vec3{list[0], list[1], list[2]};
}

Vec3 within(Vec3 color, double most) { return min(max(Vec3{}, color), Vec3::all(most)); }

/// KHR_texture_transform: scale, then rotation, then offset.
Mat3 uv_transform(const Value& settings) {
  const auto [sin, cos] = maths::sin_cos_turns(number_or(member(settings, "rotation"), 0) / (2 * kPi));
  const Vec3 scale = vector_or(member(settings, "scale"), {1, 1, 1});
  const Vec3 offset = vector_or(member(settings, "offset"), {});
  return {{{{cos * scale.x, sin * scale.y, offset.x}, {-sin * scale.x, cos * scale.y, offset.y}, {0, 0, 1}}}};
}

Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::kClamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror : Wrap::kRepeat;
}

}  // namespace

std::shared_ptr<const Image> GltfMaterials::image_of(int texture) {
  if (texture < 0) return nullptr;
  const int index = item(document_.textures, texture, "texture").source;
  if (images_.contains(index)) return images_[index];
  const tinygltf::Image* image = index < 0 ? nullptr : &item(document_.images, index, "image");
  const auto bytes = [&] {
    if (!image) throw bad_input("it has no PNG or JPEG image");
    if (image->bufferView >= 0) return std::string(view_bytes(document_, image->bufferView));
    if (image->image.empty()) throw bad_input("cannot read its file");
    return std::string(bytes_of(image->image));
  };
  return images_[index] = load_texture(image && !image->uri.empty() ? image->uri : std::to_string(texture),
                                       bytes, Exif::kIgnored, memory_, model_);
}

/// Only base colour varies over a surface. Any other texture counts as its mean: without that, the factor
/// of 1 beside it would make the whole model glow, or turn it to metal.
Vec3 GltfMaterials::mean_of(int texture, bool is_color) {
  const std::shared_ptr<const Image> image = image_of(texture);
  if (!image) return Vec3::all(1);
  constexpr size_t kEnoughTexels = 16384;
  const size_t step = image->pixels() / kEnoughTexels | 1;  // odd, so as not to keep to a few columns
  Vec3 sum;
  double count = 0;
  for (size_t i = 0; i < image->pixels(); i += step, ++count) {
    for (int c = 0; c < 3; ++c) {
      const double value = (*image)[i * image->channels + (image->channels < 3 ? 0 : c)];
      sum[c] += is_color && !image->is_linear() ? linear_from_srgb(value) : value;
    }
  }
  return sum / count;
}

void GltfMaterials::set_texture(int texture, ModelMaterial& material) {
  material.texture = image_of(texture);
  if (!material.texture || document_.textures[texture].sampler < 0) return;
  const tinygltf::Sampler& sampler = item(document_.samplers, document_.textures[texture].sampler, "sampler");
  material.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
}

GltfMaterial GltfMaterials::use(int index) {
  if (used_.contains(index)) return used_[index];
  const tinygltf::Material& source = item(document_.materials, index, "material");
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  ModelMaterial material{.color = vector_or(pbr.baseColorFactor, Vec3::all(1))};
  int texture = pbr.baseColorTexture.index, uv_set = pbr.baseColorTexture.texCoord;
  const Value* transform = &extension(pbr.baseColorTexture.extensions, "KHR_texture_transform");

  const Value& glossy = extension(source.extensions, "KHR_materials_pbrSpecularGlossiness");
  if (glossy.IsObject()) {
    const Value& map = member(glossy, "diffuseTexture");
    material.color = vector_or(member(glossy, "diffuseFactor"), Vec3::all(1));
    texture = index_or(member(map, "index"), -1);
    uv_set = index_or(member(map, "texCoord"), 0);
    transform = &member(member(map, "extensions"), "KHR_texture_transform");
  } else if (!source.extensions.contains("KHR_materials_unlit")) {
    const Vec3 factors = within(
        Vec3{0, pbr.roughnessFactor, pbr.metallicFactor} * mean_of(pbr.metallicRoughnessTexture.index, false),
        1);
    material.roughness = factors.y;
    material.metallic = factors.z;
    material.is_diffuse = false;
  }
  material.color = within(material.color, 1);
  const Value& strength =
      member(extension(source.extensions, "KHR_materials_emissive_strength"), "emissiveStrength");
  material.emission = within(vector_or(source.emissiveFactor, {}) *
                                 mean_of(source.emissiveTexture.index, true) * number_or(strength, 1),
                             kLargestModelNumber);
  set_texture(texture, material);

  model_.materials.push_back(material);
  return used_[index] = {uint32_t(model_.materials.size() - 1),
                         index_or(member(*transform, "texCoord"), uv_set), uv_transform(*transform)};
}

}  // namespace fieldbake
