#include "render/object_materials.h"

#include "formats/model/model_file.h"

namespace fieldbake {
namespace {

class Binder {
 public:
  Binder(const SceneSnapshot& scene, const Assets& assets, Materials& materials)
      : assets_(assets), materials_(materials) {
    for (const auto& [name, material] : scene.materials) named_[name.text] = &material;
  }

  Materials::Binding add(const ObjectSettings& object) {
    const auto* mesh = std::get_if<MeshShape>(&object.shape);
    if (mesh && (!object.material || !mesh->materials.empty())) return add_model(object, *mesh);
    const int32_t first = materials_.size();
    add(object.material ? *object.material : MaterialSettings{}, object.placement);
    return {first};
  }

 private:
  void add(const MaterialChoice& choice, const Placement& placement) {
    const auto* name = std::get_if<MaterialName>(&choice);
    materials_.add(name ? *named_.at(name->text) : std::get<MaterialSettings>(choice), placement);
  }

  Materials::Binding add_model(const ObjectSettings& object, const MeshShape& shape) {
    const ModelFile& file = assets_.model(shape.path);
    const Materials::Binding binding{materials_.size(), true};
    if (shape.materials.empty()) {
      if (const auto [known, is_new] = unchanged_.try_emplace(&file, binding); !is_new) return known->second;
    }
    const bool has_vertex_colors =
        std::ranges::any_of(file.meshes, [](const ModelMesh& mesh) { return !mesh.model->colors.empty(); });
    for (const ModelMaterial& own : file.materials) {
      if (const MaterialChoice* replacement = object.replacement_for(own.name)) {
        add(*replacement, object.placement);
      } else {
        materials_.add(own, has_vertex_colors);
      }
    }
    return binding;
  }

  const Assets& assets_;
  Materials& materials_;
  std::map<std::string_view, const MaterialSettings*> named_;
  std::map<const ModelFile*, Materials::Binding> unchanged_;
};

}  // namespace

Materials bind_materials(const SceneSnapshot& scene, const Geometry& geometry, const Assets& assets, Vec3 eye,
                         Materials::Scope scope) {
  Materials materials(assets, eye, scope);
  Binder binder(scene, assets, materials);
  Materials::Binding binding;
  for (size_t i = 0; i < geometry.size(); ++i) {
    if (i == 0 || geometry.owner(i) != geometry.owner(i - 1))
      binding = binder.add(scene.objects[geometry.owner(i)].value);
    materials.bind(binding);
  }
  return materials;
}

std::vector<BakeRef> alpha_refs(const SceneSnapshot& scene) {
  std::vector<BakeRef> refs;
  for_each_material(scene, [&](const MaterialSettings& material) {
    if (const auto* map = std::get_if<ScalarMap>(&material.alpha); map && map->bake)
      refs.push_back(*map->bake);
  });
  return refs;
}

}  // namespace fieldbake
