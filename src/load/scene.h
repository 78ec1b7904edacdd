// A scene file, with its includes merged and its variables replaced, and its keyed values still keyed.
#pragma once

#include "load/tree.h"
#include "scene/snapshot.h"

namespace fieldbake {

/// What the command line changes in a scene. Each is `NAME=VALUE`, where the value is YAML.
struct Overrides {
  std::vector<std::string> variables;
  std::vector<std::string> settings;  ///< named by a path, such as `render.size` or `outputs.0.path`
};

/// The loader's way to the disk.
class SceneFiles {
 public:
  virtual bool exists(const std::filesystem::path& path) = 0;
  /// Gives a file's bytes, or more than `most` of them; throws bad_input if it cannot.
  virtual std::string read(const std::filesystem::path& path, size_t most) = 0;

 protected:
  ~SceneFiles() = default;
};

class Scene {
 public:
  /// Throws bad_input with every error in the scene, in the order of the file.
  Scene(const std::filesystem::path& path, const Overrides& overrides, SceneFiles& files);

  /// Throws bad_input if keyed values are at odds with each other at this time.
  std::shared_ptr<const SceneSnapshot> at(double time) const;

  /// The snapshot at time 0. Outputs, frames and names are the same in all.
  const SceneSnapshot& start() const { return *start_; }
  const std::vector<int>& frames() const { return frames_; }
  bool is_keyed() const { return is_keyed_; }
  /// The value of `$scene`.
  const std::string& stem() const { return stem_; }

 private:
  std::string stem_;
  NodePtr root_;
  std::shared_ptr<const SceneSnapshot> start_;
  std::vector<int> frames_;
  bool is_keyed_ = false;
};

}  // namespace fieldbake
