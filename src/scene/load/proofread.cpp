#include "scene/load/proofread.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "scene/load/backslashes.h"
#include "scene/load/tree.h"

namespace fieldbake {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";
constexpr size_t kNone = std::string_view::npos;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\0'; }

size_t hex_digits_at_start(std::string_view text) {
  return std::min(text.find_first_not_of(kHexDigits), text.size());
}

/// Whether a line inside a quoted string looks more like the scene going on.
bool looks_like_structure(std::string_view line) {
  line = trim(line);
  return line.starts_with("- ") || line.ends_with(':') || line.find(": ") != kNone;
}

/// Follows just enough of YAML to know when it is in a quote, a comment or brackets.
class Scanner {
 public:
  explicit Scanner(const std::shared_ptr<const Source>& source)
      : text_(source->text), result_{source, source->text} {}

  Proofread run() && {
    constexpr size_t kEnoughErrors = 20;
    for (start_line(); at_ < text_.size() && result_.errors.size() < kEnoughErrors; ++at_) read_character();
    if (!open_.empty()) result_.suspects.push_back({open_.back(), "this bracket is never closed"});
    return std::move(result_);
  }

 private:
  SourceLocation here() const { return {result_.source, line_, int(at_ - line_start_) + 1}; }
  char peek(int offset) const { return at_ + offset < text_.size() ? text_[at_ + offset] : '\0'; }

  void start_line() {
    if (open_.empty()) token_may_start_ = true;
    const size_t end = text_.find_first_not_of(" \t", line_start_);
    if (end == kNone || text_[end] == '\n' || text_[end] == '#') return;
    const SourceLocation first{result_.source, line_, int(end - line_start_) + 1};
    if (text_.substr(end).starts_with("```"))
      result_.errors.push_back({first, "this is a Markdown code fence; remove the line"});
    if (text_.substr(end).starts_with("// "))
      result_.errors.push_back({first, "a comment starts with #, not with //"});
    if (!open_.empty()) return;
    const size_t tab = text_.substr(line_start_, end - line_start_).find('\t');
    if (tab != kNone && text_[end] != '{') {
      result_.errors.push_back(
          {{result_.source, line_, int(tab) + 1}, "a tab cannot indent YAML; use spaces"});
    }
  }

  void count_line() {
    ++line_;
    line_start_ = at_ + 1;
  }

  void read_character() {
    const char c = text_[at_];
    const bool bracketed = !open_.empty();
    if (c == '\n') {
      count_line();
      start_line();
    } else if (c == ' ' || c == '\t') {
      result_.text[at_] = ' ';
    } else if (uint8_t(c) < ' ') {
      throw bad_input(here(), "this is not a text file: it holds a control character");
    } else if (c == '#' && (at_ == 0 || is_blank(peek(-1)) || token_may_start_)) {
      skip_comment();
    } else if ((c == '"' || c == '\'') && token_may_start_) {
      skip_quoted(c);
    } else if ((c == '[' || c == '{') && (token_may_start_ || bracketed)) {
      open_bracket();
    } else if ((c == ']' || c == '}') && bracketed) {
      open_.pop_back();
      token_may_start_ = false;
    } else if ((c == ',' && bracketed) || (c == '-' && token_may_start_ && is_blank(peek(1)))) {
      if (++result_.values > kMostValues) check_value_count(result_.values, here());
      token_may_start_ = true;
    } else if (c == ':' && (is_blank(peek(1)) || (bracketed && at_ > 0 && peek(-1) == '"'))) {
      if (!bracketed && ++result_.values > kMostValues) check_value_count(result_.values, here());
      token_may_start_ = true;
    } else if ((c == '&' || c == '!' || (at_ == line_start_ && text_.substr(at_).starts_with("---"))) &&
               token_may_start_) {
      at_ = std::min(text_.find_first_of(" \t\n,]}", at_), text_.size()) - 1;
    } else {
      if (c == '\xC2' && peek(1) == '\xA0' && (token_may_start_ || peek(-1) == ':')) {
        result_.errors.push_back({here(), "this is a non-breaking space; type a plain one"});
      }
      if ((c == '%' || c == '@') && token_may_start_ && at_ > line_start_) {
        result_.suspects.push_back({here(), std::string("a value that starts with ") + c + " needs quotes"});
      }
      token_may_start_ = false;
    }
  }

  void open_bracket() {
    if (at_ > 0 && peek(-1) == '$' && text_[at_] == '{') {
      SourceLocation dollar = here();
      --dollar.column;
      result_.errors.push_back(
          {dollar, "between brackets, ${...} needs quotes around it, as in \"${seed}\""});
    }
    if (peek(1) != ']' && peek(1) != '}') ++result_.values;  // commas count all its values but the first
    open_.push_back(here());
    check_nesting(int(open_.size()), open_.back());
    token_may_start_ = true;
  }

  void skip_comment() {
    const bool starts_line = trim(text_.substr(line_start_, at_ - line_start_)).empty();
    const char* hint = hint_for_comment(text_.substr(at_));
    if (token_may_start_ && !starts_line && hint) result_.suspects.push_back({here(), hint});
    at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
  }

  void skip_quoted(char quote) {
    const size_t first = at_;
    size_t last = first + 1;
    for (; last < text_.size(); ++last) {
      const bool escapes = quote == '"' ? text_[last] == '\\' : text_.substr(last).starts_with("''");
      if (text_[last] == quote && !escapes) break;
      if (escapes) ++last;
    }
    const std::string_view inside = text_.substr(first + 1, last - first - 1);
    const size_t line_end = inside.find('\n');
    token_may_start_ = false;
    if (last >= text_.size() ||
        (line_end != kNone &&
         std::ranges::any_of(split(inside.substr(line_end), '\n'), looks_like_structure))) {
      result_.errors.push_back({here(), "this quote is never closed"});
      at_ = text_.size();
      return;
    }
    if (quote == '"') {
      if (const std::string_view escape = doubtful_escape(inside); !escape.empty()) {
        result_.errors.push_back(
            {here(),
             fmt::format("between double quotes, {} is one character; write a path with / or in single "
                         "quotes, and a letter as itself",
                         escape)});
      }
      result_.text.replace(first + 1, inside.size() + 1, with_plain_escapes(inside));
    }
    for (++at_; at_ < last; ++at_) {
      if (text_[at_] == '\n') count_line();
    }
  }

  std::string_view text_;
  Proofread result_;
  std::vector<SourceLocation> open_;
  size_t at_ = 0, line_start_ = 0;
  int line_ = 1;
  bool token_may_start_ = true;
};

}  // namespace

bool starts_with_hex_color(std::string_view text) {
  if (!text.starts_with('#')) return false;
  const size_t digits = hex_digits_at_start(text.substr(1));
  const std::string_view after = text.substr(1 + digits, 1);
  return (digits == 6 || digits == 3) && after.find_first_not_of(" \t\n,]}") == kNone;
}

const char* hint_for_comment(std::string_view comment) {
  if (starts_with_hex_color(comment)) {
    return "an unquoted # starts a comment; put a colour in quotes, as in \"#ff0000\"";
  }
  const size_t after = comment.find_first_not_of('#');
  const bool is_file_name = after > 1 && after != kNone && !is_blank(comment[after]);
  return is_file_name ? "an unquoted # starts a comment; put the path in quotes, as in \"####.png\""
                      : nullptr;
}

bool follows_whole_number_and_comma(const SourceLocation& location) {
  constexpr std::string_view kDigits = "0123456789";
  const std::string_view line = location.line_text();
  const size_t at = location.column - 1;
  if (at < 2 || at >= line.size() || kDigits.find(line[at]) == kNone || line[at - 1] != ',') return false;
  const size_t before = line.find_last_not_of(kDigits, at - 2);
  return before != at - 2 && (before == kNone || line[before] != '.');
}

Proofread proofread(const std::shared_ptr<const Source>& source) { return Scanner(source).run(); }

}  // namespace fieldbake
