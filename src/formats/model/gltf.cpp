#include "formats/model/gltf.h"

#include "formats/model/gltf_animation.h"
#include "formats/model/gltf_meshes.h"

namespace fieldbake {
namespace {

double degrees(double angle) { return angle * (180 / kPi); }

std::vector<int> orphans(const GltfDocument& document) {
  std::set<int> children;
  for (const tinygltf::Node& node : document.nodes)
    children.insert(node.children.begin(), node.children.end());
  std::vector<int> roots;
  for (int i = 0; i < int(document.nodes.size()); ++i) {
    if (!children.contains(i)) roots.push_back(i);
  }
  return roots;
}

void read_transform(const tinygltf::Node& source, ModelNode& node) {
  const auto has = [](const std::vector<double>& numbers, size_t count, const char* name) {
    if (numbers.empty() || numbers.size() == count) return !numbers.empty();
    throw bad_input(fmt::format("a node's {} needs {} numbers", name, count));
  };
  auto& [translation, rotation, scale, weights] = node.state.values;
  if (has(source.matrix, 16, "matrix")) node.matrix = affine_of(source.matrix);
  if (has(source.translation, 3, "translation")) translation = source.translation;
  if (has(source.rotation, 4, "rotation")) rotation = source.rotation;
  if (has(source.scale, 3, "scale")) scale = source.scale;
}

/// Nothing if it shows no picture.
std::optional<ModelCamera> camera_of(const tinygltf::Camera& source) {
  ModelCamera camera{source.name, source.type == "orthographic"};
  if (camera.is_orthographic) camera.height = 2 * std::abs(source.orthographic.ymag);
  if (!camera.is_orthographic) camera.fov = degrees(source.perspective.yfov);
  if (!(camera.fov > 0 && camera.fov < 180 && camera.height > 0 && camera.height < 1e12)) return {};
  const double aspect = camera.is_orthographic ? std::abs(source.orthographic.xmag / source.orthographic.ymag)
                                               : source.perspective.aspectRatio;
  if (aspect > 1e-3 && aspect < 1e3) camera.aspect = aspect;
  return camera;
}

/// Nothing if its type is unknown.
std::optional<ModelLight> light_of(const tinygltf::Light& source) {
  constexpr std::array<std::string_view, 3> kTypes{"directional", "point", "spot"};
  const size_t kind = std::ranges::find(kTypes, source.type) - kTypes.begin();
  if (kind == kTypes.size()) return {};
  const auto amount = [](double number) { return std::clamp(number, 0.0, kLargestModelNumber); };
  const std::vector<double>& rgb = source.color;
  const double outer = std::clamp(degrees(source.spot.outerConeAngle), 1e-3, 180.0);
  return ModelLight{ModelLight::Kind(kind),
                    rgb.size() < 3 ? Color(1) : Color(amount(rgb[0]), amount(rgb[1]), amount(rgb[2])),
                    amount(source.intensity),
                    std::clamp(degrees(source.spot.innerConeAngle), 0.0, outer),
                    outer,
                    source.range > 0};
}

void check_joints(const ModelMesh& mesh, const Skin& skin) {
  for (const std::vector<Influences>& set : mesh.influence_sets) {
    for (const auto& [joints, weights] : set) {
      for (size_t k = 0; k < joints.size(); ++k) {
        if (weights[k] > 0) item(skin.joints, int(joints[k]), "joint");
      }
    }
  }
}

class SceneReader {
 public:
  SceneReader(const GltfDocument& document, MemoryLimit memory)
      : document_(document),
        memory_(memory),
        materials_(document, memory_, file_),
        places_(document.nodes.size(), -1) {}

  ModelFile read() {
    // The default scene, or else the first, or else every node without a parent.
    const std::vector<int> roots = orphans(document_);
    const int scene = std::max(document_.defaultScene, 0);
    add_trees(document_.scenes.empty() ? roots : item(document_.scenes, scene, "scene").nodes, true);
    add_trees(roots, false);
    if (const auto lost = std::ranges::find(places_, -1); lost != places_.end())
      throw bad_input(
          fmt::format("node {} is its own ancestor, or lies under one that is", lost - places_.begin()));

    for (size_t i = 0; i < sources_.size() && file_.nodes[i].is_shown; ++i) read_contents(i);
    read_gltf_animations(document_, places_, file_);
    note_omissions();
    return std::move(file_);
  }

 private:
  /// Parents first. Those outside the scene pass over the ones within it.
  void add_trees(const std::vector<int>& roots, bool is_shown) {
    const auto add = [&](int index, int parent) {
      const tinygltf::Node& source = item(document_.nodes, index, "node");
      if (places_[index] >= 0 && !is_shown) return;
      if (places_[index] >= 0)
        throw bad_input(fmt::format("node {} has two parents, or is its own ancestor", index));
      places_[index] = int(file_.nodes.size());
      sources_.push_back(&source);
      file_.nodes.push_back({name_or(source.name, "node", index), parent, is_shown});
      read_transform(source, file_.nodes.back());
    };
    size_t next = sources_.size();
    for (const int root : roots) add(root, -1);
    for (; next < sources_.size(); ++next) {
      for (const int child : sources_[next]->children) add(child, int(next));
    }
  }

  void read_contents(size_t place) {
    const tinygltf::Node& source = *sources_[place];
    ModelNode& node = file_.nodes[place];
    if (source.camera >= 0) {
      node.camera = camera_of(item(document_.cameras, source.camera, "camera"));
      if (!node.camera) warn(fmt::format("camera '{}' is left out: it has no field of view", node.name));
    }
    if (const int light = index_or(member(extension(source.extensions, "KHR_lights_punctual"), "light"));
        light >= 0) {
      node.light = light_of(item(document_.lights, light, "light"));
      if (!node.light) warn(fmt::format("light '{}' is left out: its type is unknown", node.name));
    }
    if (source.mesh < 0) return;
    read_mesh(source, node);
    add_instances(member(extension(source.extensions, "EXT_mesh_gpu_instancing"), "attributes"), place);
  }

  void read_mesh(const tinygltf::Node& source, ModelNode& node) {
    const tinygltf::Mesh& stored = item(document_.meshes, source.mesh, "mesh");
    const auto [known, is_new] = meshes_.try_emplace(source.mesh, int(file_.meshes.size()));
    if (is_new) file_.meshes.push_back(read_gltf_mesh(document_, stored, materials_, memory_));
    if (!std::ranges::all_of(stored.primitives, has_faces)) warn(kPointsAndLines);
    node.mesh = known->second;
    const ModelMesh& mesh = file_.meshes[node.mesh];
    std::vector<double>& weights = node.state.values[NodeState::kWeights];
    weights = source.weights.empty() ? stored.weights : source.weights;
    weights.resize(mesh.targets.size());

    if (source.skin < 0 || mesh.influence_sets.empty()) return;
    node.skin = int(file_.skins.size());
    file_.skins.push_back(read_gltf_skin(document_, item(document_.skins, source.skin, "skin"), places_));
    check_joints(mesh, file_.skins.back());
  }

  /// EXT_mesh_gpu_instancing: the node's mesh goes to a nameless child for each instance.
  void add_instances(const tinygltf::Value& attributes, size_t parent) {
    constexpr std::array kAttributes{"TRANSLATION", "ROTATION", "SCALE"};
    const size_t first = file_.nodes.size();
    const ModelNode& owner = file_.nodes[parent];
    ModelNode instance{.parent = int(parent), .mesh = owner.mesh};
    instance.state.values[NodeState::kWeights] = owner.state.values[NodeState::kWeights];
    for (size_t property = 0; property < kAttributes.size(); ++property) {
      const int accessor = index_or(member(attributes, kAttributes[property]));
      if (accessor < 0) continue;
      const size_t width = instance.state.values[property].size();
      const std::vector<double> numbers = read_finite(document_, accessor, int(width));
      const size_t nodes = std::max(file_.nodes.size(), first + numbers.size() / width);
      memory_.check(2.0 * sizeof(ModelNode) * double(nodes), fmt::format("{} nodes", nodes));
      file_.nodes.resize(nodes, instance);
      file_.nodes[parent].mesh = -1;
      for (size_t i = 0; i < numbers.size(); ++i)
        file_.nodes[first + i / width].state.values[property][i % width] = numbers[i];
    }
  }

  void note_omissions() {
    if (document_.scenes.size() > 1)
      warn(fmt::format("of its {} scenes, all but the default one are left out", document_.scenes.size()));
    for (const std::string& name : document_.extensionsUsed) {
      const auto uses = [&](const tinygltf::Material& material) {
        return material.extensions.contains(name);
      };
      if (!is_understood(name) && std::ranges::none_of(document_.materials, uses))
        warn(fmt::format("the glTF extension {} is left out", name));
    }
  }

  void warn(const std::string& warning) {
    if (std::ranges::count(file_.warnings, warning) == 0) file_.warnings.push_back(warning);
  }

  const GltfDocument& document_;
  MemoryLimit memory_;
  ModelFile file_;
  GltfMaterials materials_;
  std::vector<int> places_;                     ///< of the document's nodes, among the file's
  std::vector<const tinygltf::Node*> sources_;  ///< the other way round
  std::map<int, int> meshes_;                   ///< likewise, of those that have been read
};

}  // namespace

ModelFile decode_gltf(const std::filesystem::path& path, FileReader read, MemoryLimit memory) {
  const GltfDocument document = parse_gltf(path, read, memory);
  return SceneReader(document, memory).read();
}

}  // namespace fieldbake
