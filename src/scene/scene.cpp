#include "scene/scene.h"

#include <fmt/core.h>

#include <cstring>

#include "core/file_names.h"
#include "core/text.h"
#include "scene/load/frame_number.h"
#include "scene/load/names.h"
#include "scene/load/reader.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

/// A later format may mean anything by its keys, so its version is the only error worth giving.
void check_version(const Node& root) {
  const NodePtr version = root.find("version");
  if (!version || parse_number(version->text).value_or(0) <= kSceneVersion) return;
  throw bad_input(version->location,
                  fmt::format("this scene is version {}, and this fieldbake reads up to version {}",
                              version->text, kSceneVersion));
}

/// Frame 1 alone, if the range is absent or wrong. Reading the scene reports the latter.
std::vector<int> frames_in(const Node& root) {
  std::vector<int> numbers{1};
  const NodePtr frames = root.find("frames"), range = frames ? frames->find("range") : nullptr;
  if (range) ErrorList().attempt({}, [&] { numbers = parse_range(range->text); });
  return numbers;
}

std::vector<Diagnostic> missing_files(const SceneSnapshot& snapshot, SceneFiles& files) {
  std::vector<Diagnostic> errors;
  for (const InputPath& file : snapshot.provenance.files) {
    if (file.is_sequence || files.exists(file.path)) continue;
    errors.push_back(
        {file.location, fmt::format("cannot read '{}': {}", file.path.string(), std::strerror(ENOENT))});
  }
  return errors;
}

}  // namespace

Scene::Scene(const fs::path& path, const Overrides& overrides, SceneFiles& files)
    : stem_(stem_of(path)), files_(files) {
  std::vector<Diagnostic> slips;
  const bool is_usable = errors_.attempt({}, [&] {
    const Assembly assembly = assemble(path, overrides, files, slips);
    root_ = assembly.root;
    frames_ = frames_in(*root_);
    const NodePtr first = in_frame(root_, frames_.front());
    check_version(*first);
    auto snapshot = std::make_shared<SceneSnapshot>();
    errors_.add(
        read_start(*first, slot_for(*snapshot), assembly.is_whole, {frames_.front(), files}, tracks_));
    uses_frame_ =
        root_->uses_frame || std::ranges::any_of(snapshot->provenance.files, &InputPath::is_sequence);
    // A run need not have the first frame's files; planning looks for those of its own frames.
    if (!root_->uses_frame) errors_.add(missing_files(*snapshot, files));
    if (!assembly.is_whole) throw already_reported();  // names may stand in what is missing
    errors_.add(link_bakes(*snapshot));
    errors_.add(check_names(*snapshot));
    start_ = std::move(snapshot);
  });
  errors_.add(slips);
  if (!is_usable) errors_.raise();
}

std::shared_ptr<const SceneSnapshot> Scene::at(double time) const {
  if ((time == 0 && !uses_frame_) || !errors_.empty()) return start_;
  const bool is_animated = start_->provenance.is_animated;
  auto snapshot = is_animated ? std::make_shared<SceneSnapshot>() : std::make_shared<SceneSnapshot>(*start_);
  snapshot->time = time;
  if (!is_animated) return snapshot;

  const int frame = start_->frames.frame_at(time);
  ErrorList errors;
  const auto add = [&](const std::vector<Diagnostic>& found) {
    for (const auto& [location, message] : found) {
      errors.add({{location, uses_frame_ ? fmt::format("{} (in frame {})", message, frame)
                                         : fmt::format("{} (at {:.6g} s)", message, time)}});
    }
  };
  add(read_settings(*in_frame(root_, frame), slot_for(*snapshot), time, {frame, files_}, tracks_));
  add(link_bakes(*snapshot));
  if (root_->uses_frame) add(check_names(*snapshot));
  errors.raise();
  return snapshot;
}

}  // namespace fieldbake
