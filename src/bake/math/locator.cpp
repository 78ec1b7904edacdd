#include "bake/math/locator.h"

#include <algorithm>

namespace fieldbake::math {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n'; }

}  // namespace

Locator::Locator(const Name& expression) : source_(expression.location.source) {
  if (follow_source(expression)) return;
  // Variables or escapes have made the text differ from the file's, so messages quote it as it has become.
  const int line = std::max(expression.location.line, 1), column = std::max(expression.location.column, 1);
  std::string text = expression.text;
  std::ranges::replace(text, '\n', ' ');
  source_ = std::make_shared<const Source>(
      Source{expression.location.file(), std::string(line - 1, '\n') + std::string(column - 1, ' ') + text});
  places_.clear();
  for (size_t i = 0; i <= text.size(); ++i) places_.emplace_back(line, column + int(i));
}

/// YAML folds and indents lines, so only what is not blank is matched.
bool Locator::follow_source(const Name& expression) {
  const std::string_view first_line = expression.location.line_text();
  int line = expression.location.line, column = expression.location.column;
  if (column < 1 || size_t(column) > first_line.size()) return false;
  const char* at = first_line.data() + column - 1;  // the source's text ends with a 0
  const auto advance = [&] {
    line += *at == '\n' ? 1 : 0;
    column = *at++ == '\n' ? 1 : column + 1;
  };
  if (*at == '"' || *at == '\'') {
    advance();
  } else if (*at == '>' || *at == '|') {
    while (*at != '\n' && *at != '\0') advance();
  }
  for (const char c : expression.text) {
    while (!is_blank(c) && is_blank(*at)) advance();
    places_.emplace_back(line, column);
    if (is_blank(c)) continue;
    if (*at != c || c == '\0') return false;
    advance();
  }
  places_.emplace_back(line, column);
  return true;
}

SourceLocation Locator::operator()(size_t offset) const {
  return {source_, places_[offset].first, places_[offset].second};
}

}  // namespace fieldbake::math
