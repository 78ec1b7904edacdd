#include "pipeline/inputs.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/image/texture.h"
#include "formats/model/merge.h"
#include "pipeline/model_files.h"

namespace fieldbake {
namespace {

/// Reports what is wrong with a file at the place where the scene names it.
template <class Read>
auto blaming(const InputPath& file, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    std::vector<Diagnostic> diagnostics = error.at(SourceLocation::of_file(file.path)).diagnostics();
    for (Diagnostic& diagnostic : diagnostics) {
      const std::string line =
          diagnostic.location.line > 0 ? fmt::format(":{}", diagnostic.location.line) : "";
      diagnostic = {file.location,
                    fmt::format("{}{}: {}", diagnostic.location.file(), line, diagnostic.message)};
    }
    throw Error(error.fault(), std::move(diagnostics));
  }
}

std::string place_of(const InputPath& file) {
  return fmt::format("{}:{}:{} ", file.location.file(), file.location.line, file.location.column);
}

double memory_of(const Grid& grid) { return double(bytes_of(grid.values).size()); }
double memory_of(const Image& image) { return double(image.bytes.size()); }
double memory_of(const DecodedTexture& texture) { return memory_of(texture.image); }
double memory_of(const SkyMap& map) { return 8.0 * map.columns() * map.rows(); }

}  // namespace

struct Inputs::LoadedModel {
  ModelFile file;
  ModelFiles files;

  friend double memory_of(const LoadedModel& loaded) { return loaded.file.bytes(); }
};

struct Inputs::BuiltMesh {
  std::optional<Mesh> mesh;

  explicit BuiltMesh(const std::shared_ptr<const Model>& model) {
    if (!model->triangles.empty()) mesh.emplace(model);
  }
  friend double memory_of(const BuiltMesh& built) {
    constexpr double kBytesATriangle = 130;
    return built.mesh ? kBytesATriangle * double(built.mesh->model().triangles.size()) : 0;
  }
};

template <class Make>
auto Inputs::prepared(const InputPath& file, const std::string& use, const Digest& recipe, const Make& make) {
  using Value = typename decltype(make())::element_type;
  const std::scoped_lock lock(mutex_);
  const Digest key = digest_of_bytes(file).then(recipe);
  if (!held_.contains(key)) {
    const InputStore::Item item = store_->get(key, [&] {
      const auto value = blaming(file, make);
      return InputStore::Item{value, memory_of(*value)};
    });
    held_[key] = {item};
    held_bytes_ += item.bytes;
  }
  just_hashed_.reset();
  ++held_[key].uses;
  const std::string user = use + (file.is_sequence ? place_of(file) : file.path.string());
  if (const auto [entry, is_new] = uses_.try_emplace(user, key); !is_new) {
    const auto before = held_.find(std::exchange(entry->second, key));
    if (--before->second.uses == 0) held_bytes_ -= held_.extract(before).mapped().item.bytes;
  }
  return std::static_pointer_cast<const Value>(held_[key].item.value);
}

std::shared_ptr<const Image> Inputs::image(const InputPath& file) {
  const std::scoped_lock lock(mutex_);
  const auto texture = prepared(file, "image ", digest_of("image"), [&] {
    return std::make_shared<const DecodedTexture>(decode_texture(bytes(file.path), memory_left()));
  });
  if (!texture->warnings.empty()) warnings_.try_emplace(file.path, texture->warnings);
  return {texture, &texture->image};
}

std::shared_ptr<const SkyMap> Inputs::sky(const InputPath& file) {
  const std::shared_ptr<const Image> picture = image(file);
  return prepared(file, "sky ", digest_of("sky"), [&] { return std::make_shared<const SkyMap>(*picture); });
}

GridPtr Inputs::grid(const InputPath& file, const Digest& settings,
                     FunctionRef<Grid(std::string_view, const MemoryLimit&)> decode) {
  return prepared(file, place_of(file), settings,
                  [&] { return std::make_shared<const Grid>(decode(bytes(file.path), memory_left())); });
}

std::shared_ptr<const ModelFile> Inputs::model(const InputPath& file) {
  const std::shared_ptr<const LoadedModel> loaded = load_model(file);
  return {loaded, &loaded->file};
}

std::shared_ptr<const Mesh> Inputs::mesh(const InputPath& file, const Prototype& prototype) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<const LoadedModel> loaded = load_model(file);
  const Digest recipe = loaded->files.digest.then(extension_of(file.path)).then(prototype.digest());
  // Of the meshes that serve only one frame, the latest is held.
  const std::string use = prototype.changes || file.is_sequence ? "mesh " : recipe.hex();
  const auto built = prepared(file, use, recipe, [&] {
    return std::make_shared<const BuiltMesh>(merge_meshes(loaded->file, prototype.meshes, memory_left()));
  });
  return built->mesh ? std::shared_ptr<const Mesh>(built, &*built->mesh) : nullptr;
}

std::shared_ptr<const Inputs::LoadedModel> Inputs::load_model(const InputPath& file) {
  const std::scoped_lock lock(mutex_);
  // What it pulls in follows from its folder, since each file has one version.
  const Digest recipe = digest_of(file.path.parent_path().native()).then(extension_of(file.path));
  auto loaded = prepared(file, "model ", recipe, [&] {
    ModelFiles files{digest_of_bytes(file)};
    const auto read_part = [&](const std::filesystem::path& part) {
      return part == file.path ? bytes(part) : files.read_part(part, *store_);
    };
    ModelFile model = decode_model(file.path, read_part, memory_left());
    if (files.failure) throw Error(*files.failure);
    return std::make_shared<const LoadedModel>(LoadedModel{std::move(model), std::move(files)});
  });
  if (models_.insert(file.path).second) {
    if (!loaded->file.warnings.empty()) warnings_.try_emplace(file.path, loaded->file.warnings);
    paths_.insert(loaded->files.found.begin(), loaded->files.found.end());
    missing_parts_.insert(loaded->files.missing.begin(), loaded->files.missing.end());
  }
  return loaded;
}

Digest Inputs::digest(const InputPath& file) {
  const std::scoped_lock lock(mutex_);
  return is_model_file(file.path) ? load_model(file)->files.digest : digest_of_bytes(file);
}

Digest Inputs::digest_of_bytes(const InputPath& file) {
  if (missing_.contains(file.path)) throw already_reported();
  FileVersions& files = store_->files_for(file.path);
  if (!files.digest(file.path))
    just_hashed_ = {file.path, blaming(file, [&] { return files.read(file.path); })};
  paths_.insert(file.path);
  return *files.digest(file.path);
}

std::string Inputs::bytes(const std::filesystem::path& path) {
  if (just_hashed_ && just_hashed_->first == path) return std::move(std::exchange(just_hashed_, {})->second);
  return store_->files_for(path).read(path);
}

bool Inputs::exists(const std::filesystem::path& path) {
  if (store_->files_for(path).exists(path)) return true;
  const std::scoped_lock lock(mutex_);
  missing_.insert(path);
  return false;
}

std::string Inputs::read(const std::filesystem::path& path, size_t most) {
  std::string text = store_->files_for(path).read(path, most);
  const std::scoped_lock lock(mutex_);
  if (path != "-") paths_.insert(path);
  text_bytes_ += text.size();
  return text;
}

void Inputs::release() {
  const std::scoped_lock lock(mutex_);
  store_->spare(std::exchange(held_bytes_, 0));
  held_.clear();
  uses_.clear();
  just_hashed_.reset();
}

std::vector<std::filesystem::path> Inputs::paths() const {
  const std::scoped_lock lock(mutex_);
  return {paths_.begin(), paths_.end()};
}

std::vector<std::filesystem::path> Inputs::missing_parts() const {
  const std::scoped_lock lock(mutex_);
  return {missing_parts_.begin(), missing_parts_.end()};
}

double Inputs::held_bytes() const {
  const std::scoped_lock lock(mutex_);
  return held_bytes_;
}

std::vector<Diagnostic> Inputs::warnings() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Diagnostic> all;
  for (const auto& [path, messages] : warnings_) {
    for (const std::string& message : messages) all.push_back({SourceLocation::of_file(path), message});
  }
  return all;
}

}  // namespace fieldbake
