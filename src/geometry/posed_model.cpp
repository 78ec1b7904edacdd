#include "geometry/posed_model.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include "core/text.h"
#include "geometry/mesh.h"

namespace fieldbake {
namespace {

std::vector<const Animation*> animations_for(const MeshShape& shape, const ModelFile& file) {
  if (!shape.animate) return {};
  const Name* name = std::get_if<Name>(&*shape.animate);
  if (!name)
    return std::get<bool>(*shape.animate) ? compatible_animations(file) : std::vector<const Animation*>();
  const auto found = std::ranges::find(file.animations, name->text, &Animation::name);
  if (found == file.animations.end())
    throw not_in_model(shape.path, "animation", *name, names_of(file.animations));
  return {&*found};
}

std::vector<bool> nodes_for(const MeshShape& shape, const ModelFile& file) {
  std::vector<bool> taken(file.nodes.size(), !shape.nodes);
  if (!shape.nodes) return taken;
  for (const Name& glob : *shape.nodes) {
    bool has_match = false;
    for (size_t i = 0; i < taken.size(); ++i) {
      const ModelNode& node = file.nodes[i];
      if (node.name.empty() || !node.is_shown) continue;
      if (node.name == glob.text || fnmatch(glob.text.c_str(), node.name.c_str(), 0) == 0)
        taken[i] = has_match = true;
    }
    if (!has_match) throw not_in_model(shape.path, "node", glob, names_of(file.nodes));
  }
  for (size_t i = 0; i < taken.size(); ++i) {
    if (const int parent = file.nodes[i].parent; parent >= 0 && taken[parent]) taken[i] = true;
  }
  return taken;
}

}  // namespace

PosedModel::PosedModel(const MeshShape& shape, const Assets& assets)
    : shape_(shape),
      assets_(assets),
      file_(assets.model(shape.path)),
      playing_(animations_for(shape, file_)),
      poses_(pose_nodes(file_, playing_, shape.time)),
      taken_(nodes_for(shape, file_)) {}

std::vector<MeshInstance> PosedModel::instances() const {
  std::vector<MeshInstance> instances;
  for (const Prototype& prototype : find_prototypes(file_, meshes())) {
    const Mesh* mesh = assets_.mesh(shape_.path, prototype);
    if (!mesh) continue;
    for (const Affine& transform : prototype.instances)
      instances.push_back({mesh, transform * Affine{.offset = mesh->model().origin}});
  }
  return instances;
}

void PosedModel::prepare_still_meshes() const {
  if (shape_.path.is_sequence) return;
  for (const Prototype& prototype : find_prototypes(file_, meshes())) {
    if (!prototype.changes) assets_.mesh(shape_.path, prototype);
  }
}

const Mesh& PosedModel::whole_mesh() const {
  Prototype whole{meshes()};
  whole.changes = std::ranges::any_of(whole.meshes, &PosedMesh::changes);
  if (const Mesh* mesh = assets_.mesh(shape_.path, whole)) return *mesh;
  throw bad_input(shape_.path.location,
                  fmt::format("a bake needs faces, and this takes none of '{}'", shape_.path.path.string()));
}

Error not_in_model(const InputPath& file, std::string_view noun, const Name& name,
                   const std::vector<std::string>& names) {
  std::string hint = did_you_mean(name.text, names);
  if (hint.empty()) hint = names.empty() ? ", nor any other" : "; it has " + some_of(names);
  return bad_input(name.location,
                   fmt::format("'{}' has no {} '{}'{}", file.path.string(), noun, name.text, hint));
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr size_t kMostShown = 5;
  std::vector<std::string> quoted;
  for (size_t i = 0; i < std::min(names.size(), kMostShown); ++i)
    quoted.push_back(fmt::format("'{}'", names[i]));
  return join(quoted) +
         (names.size() > kMostShown ? fmt::format(" and {} more", names.size() - kMostShown) : "");
}

}  // namespace fieldbake
