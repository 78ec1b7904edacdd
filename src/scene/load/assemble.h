// One tree from a scene's files and the command line, with includes merged and variables replaced.
#pragma once

#include "scene/load/tree.h"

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

struct Assembly {
  NodePtr root;          ///< with gaps for the frame's number
  bool is_whole = true;  ///< false if an include had to be left out
};

/// Adds to `errors` what leaves the tree usable, and throws bad_input for the rest.
Assembly assemble(const std::filesystem::path& path, const Overrides& overrides, SceneFiles& files,
                  std::vector<Diagnostic>& errors);

}  // namespace fieldbake
