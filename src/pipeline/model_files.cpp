#include "pipeline/model_files.h"

#include "core/text.h"

namespace fieldbake {
namespace {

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

std::string ModelFiles::read_part(const std::filesystem::path& part, InputStore& store) {
  const std::filesystem::path path = in_any_case(part);
  FileVersions& files = store.files_for(path);
  if (!files.exists(path)) missing.insert(path);
  try {
    std::string bytes = files.read(path);
    digest = digest.then(*files.digest(path));
    found.insert(path);
    std::erase_if(missing, [&](const std::filesystem::path& tried) {
      return lowercase(tried.filename().string()) == lowercase(path.filename().string());
    });
    return bytes;
  } catch (const Error& error) {
    if (error.fault() == Fault::kWork) failure = error;
    throw;
  }
}

}  // namespace fieldbake
