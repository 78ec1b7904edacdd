// What `diff` and `verify` share: the limits, and every form that their results take.
#pragma once

#include "command.h"
#include "diff/comparison.h"

namespace fieldbake {

class Comparing {
 public:
  std::vector<Option> options();

  /// Those on the command line. Throws bad_input.
  CompareLimits limits() const;

  /// Throws bad_input if a report would overwrite one of the files, or another report.
  void protect(const std::vector<std::filesystem::path>& files) const;

  /// Also writes the heat maps.
  std::vector<Comparison> compare(const std::vector<FilePair>& pairs, const MemoryLimit& memory) const;

  /// Prints the results, writes the reports, and returns the exit code. `command` is the one that was run,
  /// and `title` says what it compared.
  int report(const std::vector<Comparison>& results, std::string_view command, std::string_view title) const;

 private:
  std::optional<std::string> abs_, rel_, allow_, hard_, flip_, heatmap_, junit_, html_;
  bool noise_ = false, exact_ = false;
};

}  // namespace fieldbake
