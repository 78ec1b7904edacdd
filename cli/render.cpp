// `render`, and its two lesser forms: `bake` and `check`.
#include "batch_report.h"
#include "console.h"
#include "core/text.h"
#include "scene_options.h"
#include "watch.h"

namespace fieldbake {
namespace {

class BatchCommand final : public Command {
 public:
  BatchCommand(Goal goal, Usage usage) : goal_(goal), usage_(std::move(usage)) {
    usage_.operands = "SCENE...";
    usage_.options = scenes_.batch_options();
    if (goal != Goal::kBakes) {
      usage_.options.push_back({"--preview", &preview_, "", "A quick look: small, with few samples"});
    }
    if (goal != Goal::kCheck) {
      usage_.options.push_back({"--watch", &watch_, "", "Run again on each save of a scene or its inputs"});
    }
  }

  Usage usage() override { return usage_; }

  int run(const std::vector<std::string>& operands) override {
    BatchOptions options = scenes_.batch(operands);
    if (const std::string extension = extension_of(options.output_folder);
        extension == ".png" || extension == ".exr") {
      print_message({{}, "-o names a folder; a file is named by a scene's 'outputs'"}, "warning");
    }
    options.goal = goal_;
    options.preview = preview_;
    if (watch_) watch(scenes_, operands, options);
    return exit_code_of(run_and_report(scenes_.requests(operands), options));
  }

 private:
  Goal goal_;
  Usage usage_;
  SceneOptions scenes_;
  bool preview_ = false, watch_ = false;
};

}  // namespace

CommandPtr render_command() {
  return std::make_unique<BatchCommand>(
      Goal::kEverything,
      Usage{.name = "render",
            .summary = "Write every output of each scene; a SCENE may be a folder, @list.txt or -",
            .examples = {"render scene.yaml", "render scene.yaml --preview --watch",
                         "render scenes -o out --cache .cache --keep-going",
                         "render scene.yaml --set render.samples=256 --crop 100,100,320,180"}});
}

CommandPtr bake_command() {
  return std::make_unique<BatchCommand>(
      Goal::kBakes, Usage{.name = "bake",
                          .summary = "Write the outputs that are bakes; with --cache, also bake for pictures",
                          .examples = {"bake wind.yaml -o volumes", "bake wind.yaml --each seed=1-20"}});
}

CommandPtr check_command() {
  return std::make_unique<BatchCommand>(
      Goal::kCheck, Usage{.name = "check",
                          .summary = "Report every error, missing input and output collision; write nothing",
                          .examples = {"check scene.yaml", "check scenes --json"}});
}

}  // namespace fieldbake
