// The options of the commands that read scenes.
#pragma once

#include "command.h"
#include "pipeline/batch.h"

namespace fieldbake {

/// Its `*.yaml` and `*.yml` files that are not hidden, by name.
std::vector<std::filesystem::path> scenes_in_folder(const std::filesystem::path& folder);

class SceneOptions {
 public:
  /// Those that matter when one frame of one scene is asked about.
  std::vector<Option> query_options();
  /// Those and the rest.
  std::vector<Option> batch_options();

  /// A request for each scene and each value of --each. An operand may be a folder, `@list` or `-`.
  /// `is_reading`, if any, hears of each folder and list before it is read.
  std::vector<SceneRequest> requests(const std::vector<std::string>& operands,
                                     const FileListener& is_reading = {}) const;
  /// Everything but the goal.
  BatchOptions batch(const std::vector<std::string>& operands) const;

 private:
  std::vector<std::string> variables_, settings_, each_, only_;
  std::optional<std::string> output_folder_, frames_, crop_, cache_, cache_size_, shard_, depfile_,
      most_memory_;
  bool keep_going_ = false;
};

}  // namespace fieldbake
