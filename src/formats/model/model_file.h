// All that a model file holds, from OBJ with MTL, glTF or GLB.
#pragma once

#include <filesystem>

#include "core/callables.h"
#include "formats/memory_limit.h"
#include "formats/model/affine.h"
#include "formats/model/model.h"
#include "formats/model/model_material.h"

namespace fieldbake {

/// What is added to each vertex at a weight of 1. Either may be empty.
struct MorphTarget {
  std::vector<Float3> positions, normals;
};

/// Four of the joints that move a vertex, by their places in its node's skin.
struct Influences {
  std::array<float, 4> joints, weights;
};

struct ModelMesh {
  /// The triangles from `first` up to the next run's belong to that node.
  struct Run {
    uint32_t first;
    int node;
  };

  /// Unless it has runs, it is as stored: normals need not be of unit length, and a triangle may have no
  /// area.
  std::shared_ptr<const Model> model;
  std::vector<Run> runs;  ///< only in an OBJ, whose objects share their vertices
  std::vector<MorphTarget> targets;
  std::vector<std::vector<Influences>> influence_sets;  ///< each has one for each vertex
};

struct Skin {
  std::vector<int> joints;  ///< nodes
  std::vector<Affine> joint_from_mesh;
};

/// It looks along its node's -Z.
struct ModelCamera {
  std::string name;
  bool is_orthographic = false;
  double fov = 45;    ///< vertical, in degrees
  double height = 2;  ///< of an orthographic view
  std::optional<double> aspect;
};

/// It shines along its node's -Z.
struct ModelLight {
  enum Kind { kSun, kPoint, kSpot };

  Kind kind = kPoint;
  Color color;
  double intensity = 1;                     ///< lux for a sun, and else candelas
  double inner_angle = 0, outer_angle = 0;  ///< degrees from a spot's axis
  bool has_range = false;
};

/// What an animation may set of a node.
struct NodeState {
  enum Property { kTranslation, kRotation, kScale, kWeights };

  /// By property. A rotation is a quaternion (x, y, z, w), and the weights are those of morph targets.
  std::array<std::vector<double>, 4> values{{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, {}}};
};

struct ModelNode {
  std::string name;
  int parent = -1;       ///< comes before it
  bool is_shown = true;  ///< else it is outside the scene, and can only serve as a joint
  NodeState state;
  std::optional<Affine> matrix;  ///< in place of the state's translation, rotation and scale
  int mesh = -1, skin = -1;
  std::optional<ModelCamera> camera;
  std::optional<ModelLight> light;
};

struct AnimationChannel {
  enum Interpolation { kStep, kLinear, kCubic };

  int node;
  NodeState::Property property;
  Interpolation interpolation;
  std::vector<double> times;  ///< seconds, in order; at least one
  /// For each time, the property's numbers. A cubic has the slopes before and after on either side of them.
  std::vector<double> values;
  bool varies = true;
};

struct Animation {
  std::string name;
  std::vector<AnimationChannel> channels;  ///< at least one
  double start = kInfinity, end = -kInfinity;
};

/// Every index is in range, and every number is finite.
struct ModelFile {
  std::vector<ModelNode> nodes;
  std::vector<ModelMesh> meshes;
  std::vector<ModelMaterial> materials{1};  ///< those that faces use; the first is for faces that name none
  std::vector<Skin> skins;
  std::vector<Animation> animations;
  std::vector<std::string> warnings;

  /// Roughly the memory that it takes.
  double bytes() const;
};

/// Of those nodes, materials or animations that have one.
template <class Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
  std::vector<std::string> names;
  for (const Item& item : items) {
    if (!item.name.empty()) names.push_back(item.name);
  }
  return names;
}

/// By its extension.
bool is_model_file(const std::filesystem::path& path);

/// Returns a file's bytes, or throws Error.
using FileReader = FunctionRef<std::string(const std::filesystem::path&)>;

/// The extension picks the format. The model and all that it pulls in are read through `read`, which is also
/// asked for files that turn out to be missing. Throws bad_input, naming the file, if it cannot be used.
ModelFile decode_model(const std::filesystem::path& path, FileReader read, MemoryLimit memory = {});

}  // namespace fieldbake
