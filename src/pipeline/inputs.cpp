#include "pipeline/inputs.h"

#include <fmt/core.h>

#include "core/file.h"
#include "core/text.h"
#include "formats/image/image_reader.h"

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

bool is_model(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".obj" || extension == ".gltf" || extension == ".glb";
}

/// A model made on Windows may name the files beside it in any letter case.
std::filesystem::path in_any_case(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::exists(path, error) || path.filename().empty()) return path;
  const std::filesystem::path folder = in_any_case(path.parent_path());
  std::set<std::filesystem::path> matches;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, error)) {
    const std::filesystem::path name = entry.path().filename();
    if (lowercase(name.string()) == lowercase(path.filename().string())) matches.insert(name);
  }
  return folder / (matches.empty() ? path.filename() : *matches.begin());
}

}  // namespace

bool Inputs::exists(const std::filesystem::path& path) {
  if (listener_) listener_(path);
  std::error_code error;
  if (std::filesystem::exists(path, error) || error) return true;  // reading it will name any other error
  const std::scoped_lock lock(mutex_);
  missing_.insert(path);
  return false;
}

std::string Inputs::read(const std::filesystem::path& path, size_t most) {
  // Standard input can be read only once, and `--each` loads its scene many times.
  if (path == "-") {
    static const std::string kStandardInput = read_file(path, most);
    return kStandardInput;
  }
  if (listener_) listener_(path);
  std::string bytes = read_file(path, most);
  const std::scoped_lock lock(mutex_);
  files_[path];
  return bytes;
}

std::string Inputs::read_and_hash(const InputPath& file) {
  if (missing_.contains(file.path)) throw already_reported();
  std::string bytes = blaming(file, [&] { return read_file(file.path); });
  files_[file.path].digest = digest_of(bytes);
  return bytes;
}

std::string_view Inputs::bytes(const InputPath& file) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = files_.find(file.path); found == files_.end() || !found->second.bytes) {
    std::string bytes = read_and_hash(file);
    held_bytes_ += double(bytes.size());
    files_[file.path].bytes = std::move(bytes);
  }
  return *files_[file.path].bytes;
}

std::shared_ptr<const Image> Inputs::image(const InputPath& file) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const Image>& image = files_[file.path].image;
  if (image) return image;
  const std::string bytes = read_and_hash(file);
  image = blaming(file, [&] {
    auto decoded = std::make_shared<const Image>(decode_image(bytes));
    if (!decoded->is_linear() ||
        std::ranges::all_of(decoded->samples<float>(), [](float value) { return std::isfinite(value); }))
      return decoded;
    throw bad_input("this image holds NaN or infinite values");
  });
  held_bytes_ += double(image->bytes.size());
  return image;
}

GridPtr Inputs::grid(const InputPath& file, const Digest& settings,
                     FunctionRef<Grid(std::string_view)> decode) {
  const std::scoped_lock lock(mutex_);
  auto& grids = files_[file.path].grids;
  for (const auto& [location, kept] : grids) {
    if (kept.settings == settings) return kept.grid;
  }
  const std::string_view stored = bytes(file);
  GridPtr grid = blaming(file, [&] { return std::make_shared<const Grid>(decode(stored)); });
  grids[{file.location.line, file.location.column}] = {settings, grid};
  return grid;
}

const Mesh& Inputs::mesh(const InputPath& file) {
  constexpr double kBytesATriangle = 160;
  const std::scoped_lock lock(mutex_);
  File& entry = files_[file.path];
  if (entry.mesh) return *entry.mesh;
  if (missing_.contains(file.path)) throw already_reported();

  Digest digest;
  entry.mesh = blaming(file, [&] {
    return std::make_unique<const Mesh>(decode_model(file.path, [&](const std::filesystem::path& part) {
      std::string bytes = read(in_any_case(part), std::numeric_limits<size_t>::max());
      digest = digest.then(bytes);
      return bytes;
    }));
  });
  entry.digest = digest;
  held_bytes_ += kBytesATriangle * double(entry.mesh->model().triangles.size());
  for (const std::string& warning : entry.mesh->model().warnings) {
    warnings_.push_back({SourceLocation::of_file(file.path), warning});
  }
  return *entry.mesh;
}

Digest Inputs::digest(const InputPath& file) {
  const std::scoped_lock lock(mutex_);
  if (is_model(file.path)) mesh(file);
  if (!files_[file.path].digest) bytes(file);
  return *files_[file.path].digest;
}

std::vector<std::filesystem::path> Inputs::paths() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::filesystem::path> paths;
  paths.reserve(files_.size());
  for (const auto& file : files_) paths.push_back(file.first);
  return paths;
}

double Inputs::held_bytes() const {
  const std::scoped_lock lock(mutex_);
  return held_bytes_;
}

std::vector<Diagnostic> Inputs::warnings() const {
  const std::scoped_lock lock(mutex_);
  return warnings_;
}

}  // namespace fieldbake
