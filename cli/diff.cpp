// `diff`: two files, or two folders.
#include <fmt/core.h>

#include "comparing.h"
#include "diff/folders.h"
#include "pipeline/machine.h"

namespace fieldbake {
namespace {

class DiffCommand final : public Command {
 public:
  Usage usage() override {
    return {.name = "diff",
            .summary = "Compare two files, or two folders file by file; exit 1 if they differ",
            .operands = "GOLDEN ACTUAL",
            .fewest_operands = 2,
            .most_operands = 2,
            .options = comparing_.options(),
            .examples = {"diff old.exr new.exr --rel 1e-3 --heatmap where.png",
                         "diff golden out --flip 0.02 --html report.html"}};
  }

  int run(const std::vector<std::string>& operands) override {
    const std::vector<FilePair> pairs = pair_files(operands[0], operands[1], comparing_.limits());
    std::vector<Comparison> results = comparing_.compare(pairs, {usable_memory()});
    if (pairs.front().actual == operands[1]) results.front().test_name = pairs.front().actual->filename();
    return comparing_.report(results, "diff",
                             fmt::format("{}, compared with the golden {}", operands[1], operands[0]));
  }

 private:
  Comparing comparing_;
};

}  // namespace

CommandPtr diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace fieldbake
