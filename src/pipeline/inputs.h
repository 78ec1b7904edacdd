// The files that one scene reads: fetched ready for use from the batch's store, and remembered for depfiles.
#pragma once

#include <set>

#include "formats/model/prototypes.h"
#include "geometry/mesh.h"
#include "light/sky_map.h"
#include "pipeline/input_store.h"
#include "scene/scene.h"

namespace fieldbake {

/// Errors are bad_input, or a failure for a file that has changed. What is returned is also held
/// until `release`, or until another frame takes its place.
class Inputs final : public SceneFiles {
 public:
  explicit Inputs(std::shared_ptr<InputStore> store) : store_(std::move(store)) {}

  bool exists(const std::filesystem::path& path) override;
  std::string read(const std::filesystem::path& path, size_t most) override;

  std::shared_ptr<const Image> image(const InputPath& file);
  std::shared_ptr<const SkyMap> sky(const InputPath& file);
  /// Holds the grid of the latest `settings`, for each place that names the file.
  GridPtr grid(const InputPath& file, const Digest& settings,
               FunctionRef<Grid(std::string_view, const MemoryLimit&)> decode);
  std::shared_ptr<const ModelFile> model(const InputPath& file);
  /// Null if it has no triangles.
  std::shared_ptr<const Mesh> mesh(const InputPath& file, const Prototype& prototype);

  /// Of the file's bytes, and of those of every file that it pulls in.
  Digest digest(const InputPath& file);

  /// Leaves all that is held to the store, which may keep it or not.
  void release();

  /// Every file read so far.
  std::vector<std::filesystem::path> paths() const;
  /// The files that models name, and that are not there.
  std::vector<std::filesystem::path> missing_parts() const;
  /// Roughly the memory that is held.
  double held_bytes() const;
  /// Of the scene and its includes.
  size_t text_bytes() const { return text_bytes_; }
  std::vector<Diagnostic> warnings() const;

 private:
  struct LoadedModel;
  struct BuiltMesh;
  struct Held {
    InputStore::Item item;
    int uses = 0;
  };

  /// What `make` gives for this file, which is the same for all files of these bytes and this `recipe`.
  /// It is held for this `use`, in place of what was.
  template <class Make>
  auto prepared(const InputPath& file, const std::string& use, const Digest& recipe, const Make& make);

  std::shared_ptr<const LoadedModel> load_model(const InputPath& file);
  MemoryLimit memory_left() const { return {store_->most_memory(), held_bytes_}; }
  Digest digest_of_bytes(const InputPath& file);
  std::string bytes(const std::filesystem::path& path);

  std::shared_ptr<InputStore> store_;
  mutable std::recursive_mutex mutex_;
  std::map<std::string, Digest> uses_;  ///< the key that each use holds
  std::map<Digest, Held> held_;
  double held_bytes_ = 0;
  size_t text_bytes_ = 0;
  std::optional<std::pair<std::filesystem::path, std::string>> just_hashed_;  ///< and soon to be decoded
  std::set<std::filesystem::path> paths_, missing_parts_, models_;
  std::set<std::filesystem::path> missing_;  ///< by `exists`, whose caller has said so
  std::map<std::filesystem::path, std::vector<std::string>> warnings_;
};

}  // namespace fieldbake
