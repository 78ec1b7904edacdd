// Finds a byte of an expression in the scene's text, so that a caret can point at it.
#pragma once

#include <vector>

#include "schema/values.h"

namespace fieldbake::math {

class Locator {
 public:
  Locator() = default;
  explicit Locator(const Name& expression);

  SourceLocation operator()(size_t offset) const;

 private:
  bool follow_source(const Name& expression);

  std::shared_ptr<const Source> source_;
  std::vector<std::pair<int, int>> places_;  ///< the line and column of each byte, and of the end
};

}  // namespace fieldbake::math
