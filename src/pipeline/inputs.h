// The files that one scene reads: each read once, decoded once, and remembered for keys and depfiles.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "geometry/mesh.h"
#include "scene/scene.h"

namespace fieldbake {

/// Errors are bad_input. What is returned stays as long as this does.
class Inputs final : public SceneFiles {
 public:
  using Listener = std::function<void(const std::filesystem::path&)>;

  /// The listener, if any, hears of each file before it is read or looked for.
  explicit Inputs(Listener listener) : listener_(std::move(listener)) {}

  bool exists(const std::filesystem::path& path) override;
  /// The bytes are not kept.
  std::string read(const std::filesystem::path& path, size_t most) override;

  std::string_view bytes(const InputPath& file);
  std::shared_ptr<const Image> image(const InputPath& file);
  /// Keeps the grid of the latest `settings`, for each place that names the file.
  GridPtr grid(const InputPath& file, const Digest& settings, FunctionRef<Grid(std::string_view)> decode);
  const Mesh& mesh(const InputPath& file);

  /// Of the file's bytes, and of those of every file that it pulls in.
  Digest digest(const InputPath& file);

  /// Every file read so far.
  std::vector<std::filesystem::path> paths() const;
  /// Roughly the memory that is held.
  double held_bytes() const;
  std::vector<Diagnostic> warnings() const;

 private:
  struct DecodedGrid {
    Digest settings;
    GridPtr grid;
  };
  struct File {
    std::optional<Digest> digest;
    std::optional<std::string> bytes;
    std::shared_ptr<const Image> image;
    std::unique_ptr<const Mesh> mesh;
    std::map<std::pair<int, int>, DecodedGrid> grids;  ///< by line and column
  };

  std::string read_and_hash(const InputPath& file);

  Listener listener_;
  mutable std::recursive_mutex mutex_;
  std::map<std::filesystem::path, File> files_;
  std::set<std::filesystem::path> missing_;  ///< by `exists`, whose caller has said so
  std::vector<Diagnostic> warnings_;
  double held_bytes_ = 0;
};

}  // namespace fieldbake
