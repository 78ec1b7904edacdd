#include "bake/math/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/text.h"

namespace fieldbake::math {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/// The operators that group leftward, loosest first. A symbol comes before any that it begins with.
const std::array<std::vector<std::string_view>, 3> kLevels{
    {{"<=", ">=", "==", "!=", "<", ">"}, {"+", "-"}, {"*", "/"}}};

/// What other languages write, and what to write here.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kAdvice{{
    {"**", "a power is written ^"},
    {"=", "equality is written =="},
    {"%", "the remainder of a over b is b * fract(a / b)"},
    {"?", "a choice is written if(condition, a, b)"},
    {"&", "multiply conditions that must both hold"},
    {"|", "take the max of conditions of which one must hold"},
    {"[", "a vector is written vec(x, y, z), and a channel .x, .y, .z or .w"},
    {",", "a comma only sets off a function's arguments, and a fraction is written 0.5"},
}};

/// By recursive descent.
class Parser {
 public:
  Parser(std::string_view text, const Locator& locate) : text_(text), locate_(locate) {}

  std::vector<Term> whole() && {
    binary();
    if (!rest().empty()) throw unexpected("an operator");
    return std::move(terms_);
  }

 private:
  void binary(size_t level = 0) {
    if (level == kLevels.size()) return unary();
    binary(level + 1);
    for (int count = 0; !rest().starts_with("**"); ++count) {
      const size_t start = at_;
      const auto symbol = std::ranges::find_if(kLevels[level], [&](auto text) { return accept(text); });
      if (symbol == kLevels[level].end()) return;
      if (level == 0 && count > 0) throw mistake(start, "comparisons do not chain; write (a < b) * (b < c)");
      binary(level + 1);
      add_operator(*symbol, start, 2);
    }
  }

  void unary() {
    const size_t start = skip_blanks();
    if (depth_++ > kDeepestNesting) {
      throw mistake(start, fmt::format("this is nested over the limit of {} levels deep", kDeepestNesting));
    }
    if (accept("-")) {
      unary();
      add_operator("-", start, 1);
    } else if (accept("+")) {
      unary();
    } else {
      power();
    }
    --depth_;
  }

  void power() {
    value();
    while (accept(".")) terms_.push_back(word(Term::kMember, "a channel or a part after the dot"));
    const size_t start = skip_blanks();
    if (!accept("^")) return;
    unary();
    add_operator("^", start, 2);
  }

  void value() {
    const size_t start = skip_blanks();
    if (is_digit(peek(0)) || (peek(0) == '.' && is_digit(peek(1)))) return number();
    if (accept("(")) {
      binary();
      return close(start, "an operator or ')'");
    }
    Term term = word(Term::kName, "a number, a name or '('");
    if (const size_t open = skip_blanks(); !term.is_quoted && accept("(")) {
      term.kind = Term::kCall;
      if (!rest().starts_with(')')) {
        do {
          binary();
          ++term.operands;
        } while (accept(","));
      }
      close(open, "an operator, ',' or ')'");
    }
    terms_.push_back(std::move(term));
  }

  void add_operator(std::string_view symbol, size_t offset, int operands) {
    terms_.push_back(
        {.kind = Term::kCall, .offset = offset, .text = std::string(symbol), .operands = operands});
  }

  void close(size_t open, std::string_view expected) {
    if (rest().empty()) throw mistake(open, "this '(' is never closed");
    if (!accept(")")) throw unexpected(expected);
  }

  void number() {
    const size_t start = at_;
    while (is_digit(peek(0)) || starts_name(peek(0)) || peek(0) == '.') {
      const bool is_signed_exponent =
          (peek(0) == 'e' || peek(0) == 'E') && (peek(1) == '-' || peek(1) == '+');
      at_ += is_signed_exponent ? 2 : 1;
    }
    const std::string_view written = text_.substr(start, at_ - start);
    const std::optional<double> number = parse_number(written);
    if (!number && starts_name(written.back())) {
      throw mistake(
          start,
          fmt::format("'{}' is not a number; a number takes no suffix, and a product needs *", written));
    }
    if (!number || *number > std::numeric_limits<float>::max()) {
      throw mistake(start, fmt::format("'{}' is not a number that a 32-bit float can hold", written));
    }
    terms_.push_back({.kind = Term::kNumber, .offset = start, .number = float(*number)});
  }

  Term word(Term::Kind kind, std::string_view expected) {
    const size_t start = skip_blanks();
    if (accept("`")) {
      const size_t end = text_.find('`', at_);
      if (end == std::string_view::npos) throw mistake(start, "this backtick is never closed");
      if (end == at_) throw mistake(start, "there is no name between these backticks");
      at_ = end + 1;
      return {kind, start, std::string(text_.substr(start + 1, end - start - 1)), true};
    }
    if (!starts_name(peek(0))) throw unexpected(expected);
    while (starts_name(peek(0)) || is_digit(peek(0))) ++at_;
    return {kind, start, std::string(text_.substr(start, at_ - start))};
  }

  char peek(size_t ahead) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  size_t skip_blanks() { return at_ = std::min(text_.find_first_not_of(" \t\n", at_), text_.size()); }
  std::string_view rest() { return text_.substr(skip_blanks()); }

  bool accept(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  Error mistake(size_t offset, std::string message) const {
    return bad_input(locate_(offset), std::move(message));
  }

  Error unexpected(std::string_view expected) {
    const std::string_view found = rest();
    if (found.empty()) return mistake(at_, fmt::format("the expression ends where it needs {}", expected));
    std::string message = fmt::format("expected {}", expected);
    for (const auto& [symbol, advice] : kAdvice) {
      if (found.starts_with(symbol)) message.append("; ").append(advice);
    }
    if (found[0] & 0x80) message += "; operators are plain ASCII, and a name that is not goes in backticks";
    return mistake(at_, message);
  }

  std::string_view text_;
  const Locator& locate_;
  size_t at_ = 0;
  int depth_ = 0;
  std::vector<Term> terms_;
};

}  // namespace

std::vector<Term> parse(std::string_view expression, const Locator& locate) {
  return Parser(expression, locate).whole();
}

}  // namespace fieldbake::math
