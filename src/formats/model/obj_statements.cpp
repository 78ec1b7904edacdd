#include "formats/model/obj_statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "core/text.h"

namespace fieldbake {
namespace {

bool is_blank(char byte) { return static_cast<unsigned char>(byte) <= ' '; }

std::optional<double> parse_real(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) return {};
  return number;
}

std::string_view take_line(std::string_view& text, char line_end) {
  std::string_view line = text.substr(0, text.find(line_end));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
  return line;
}

}  // namespace

std::string_view Statement::word() {
  size_t first = 0;
  while (first < rest.size() && is_blank(rest[first])) ++first;
  size_t last = first;
  while (last < rest.size() && !is_blank(rest[last]) && rest[last] != '#') ++last;
  const std::string_view taken = rest.substr(first, last - first);
  rest.remove_prefix(last);
  return taken;
}

bool Statement::has_number() const { return Statement(*this).try_number().has_value(); }

std::optional<double> Statement::try_number() { return parse_real(word()); }

double Statement::number() {
  const std::string_view text = word();
  if (const auto parsed = parse_real(text)) return *parsed;
  if (text.empty()) throw bad_input(fmt::format("'{}' needs more numbers", keyword));
  throw bad_input(fmt::format("'{}' is not a number{}", decode_text(text.substr(0, 40)),
                              text.find(',') == text.npos ? "" : "; export with decimal points, not commas"));
}

std::string Statement::name() const {
  const std::string_view text = trim(rest.substr(0, rest.find(" # ")));
  const bool quoted = text.size() > 1 && text.front() == '"' && text.back() == '"';
  return decode_text(quoted ? text.substr(1, text.size() - 2) : text);
}

void for_each_statement(const std::filesystem::path& path, std::string_view bytes,
                        FunctionRef<void(Statement)> use) {
  // Only UTF-16 is converted: a copy of a large model would double the memory that it takes.
  const bool is_wide = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  const std::string narrowed = is_wide ? decode_text(bytes) : "";
  std::string_view text = is_wide ? narrowed : bytes;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  const char line_end = text.find('\n') == text.npos ? '\r' : '\n';

  std::string joined;
  for (int number = 1; !text.empty(); ++number) {
    Statement statement{.rest = take_line(text, line_end), .line = number};
    statement.keyword = statement.word();
    if (statement.keyword.empty()) continue;
    if (statement.rest.ends_with('\\')) {
      for (joined = statement.rest; joined.ends_with('\\'); ++number) {
        joined.back() = ' ';
        joined += take_line(text, line_end);
      }
      statement.rest = joined;
    }
    try {
      use(statement);
    } catch (const Error& error) {
      throw error.at({SourceLocation::of_file(path).source, statement.line, 1});
    }
  }
}

}  // namespace fieldbake
