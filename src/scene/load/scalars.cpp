#include "scene/load/scalars.h"

#include <fmt/core.h>

#include <charconv>

#include "core/text.h"
#include "scene/load/proofread.h"
#include "schema/wording.h"

namespace fieldbake {
namespace {

bool all_numbers(std::string_view text, char separator) {
  const auto parts = split(text, separator);
  return parts.size() > 1 && std::ranges::all_of(parts, [](std::string_view part) {
           return trim(part).empty() || parse_number(trim(part));
         });
}

/// Why a text is no number, where that is one of the usual slips.
std::string hint_for(std::string_view text) {
  const std::string lower = lowercase(text.substr(std::min(text.find_first_not_of("+-."), text.size())));
  if (lower == "nan" || lower == "inf" || lower == "infinity") return "; numbers must be finite";
  if (all_numbers(text, ',')) {
    const bool one_tight_comma =
        std::ranges::count(text, ',') == 1 && text.find(' ') == std::string_view::npos;
    return one_tight_comma ? "; write a decimal point, not a decimal comma, and a list in [brackets]"
                           : "; a list goes in [brackets]";
  }
  if (all_numbers(text, ' ') || all_numbers(text, ';')) return "; a list needs commas between its numbers";
  if (text.starts_with("−") || text.starts_with("–")) return "; type the minus sign as a plain -";
  return "";
}

/// Throws if the value is empty because a colour or a frame's number was taken for a comment.
void check_for_unquoted_hash(const Node& node) {
  const std::string_view line = node.location.line_text();
  const size_t hash = line.find('#');
  if (node.kind != Node::kEmpty || hash == std::string_view::npos) return;
  if (const char* hint = hint_for_comment(line.substr(hash))) {
    throw bad_input({node.location.source, node.location.line, int(hash) + 1}, hint);
  }
}

}  // namespace

std::optional<bool> parse_flag(std::string_view text) {
  const std::string word = lowercase(trim(text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

Error mismatch(const Node& node, std::string_view key, std::string_view wanted) {
  check_for_unquoted_hash(node);
  const std::string found = node.kind == Node::kList      ? fmt::format("a list of {}", node.items.size())
                            : node.kind == Node::kMapping ? "a mapping"
                            : node.text.empty()
                                ? "empty"
                                : fmt::format("'{}'{}", node.text.substr(0, 200), hint_for(node.text));
  return bad_input(node.location, fmt::format("'{}' needs {}, but is {}", key, wanted, found));
}

const std::string& read_text(const Node& node, std::string_view key, std::string_view wanted) {
  if (node.text.empty() || node.text.find('\0') != std::string::npos) throw mismatch(node, key, wanted);
  return node.text;
}

std::filesystem::path resolve_path(std::string written, const SourceLocation& location) {
  std::ranges::replace(written, '\\', '/');
  return location.source->folder / (written == "-" ? "./-" : written);
}

bool read_flag(const Node& node, std::string_view key) {
  const std::optional<bool> flag = parse_flag(node.text);
  if (!flag) throw mismatch(node, key, "true or false");
  return *flag;
}

size_t read_choice(const Node& node, std::string_view key, const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, lowercase(trim(node.text)));
  if (found != words.end()) return found - words.begin();
  if (node.text.empty()) throw mismatch(node, key, "one of " + join(words));
  const std::string hint = did_you_mean(node.text, words);
  throw bad_input(node.location, fmt::format("unknown {} '{}'{}", key == "passes" ? "pass" : key, node.text,
                                             hint.empty() ? "; the choices are " + join(words) : hint));
}

double read_number(const Node& node, std::string_view key, bool whole, const Limits& limits) {
  const std::optional<double> number = parse_number(trim(node.text));
  if (!number || (whole && *number != std::floor(*number)))
    throw mismatch(node, key, describe({.whole = whole}));
  if (*number < limits.low || *number > limits.high || (limits.open_low && *number == limits.low) ||
      (limits.open_high && *number == limits.high)) {
    const std::string range =
        std::abs(*number) > Limits::kWidest ? "within 1e+30 of 0" : limits_in_words(limits, Limits::kWidest);
    throw bad_input(node.location,
                    fmt::format("'{}' is out of range: it must be {}, but is {}", key, range, node.text));
  }
  return *number + 0.0;  // without the sign of a zero
}

Color read_hex_color(const Node& node, std::string_view key) {
  if (!starts_with_hex_color(node.text) || (node.text.size() != 7 && node.text.size() != 4)) {
    throw mismatch(node, key, "a colour like \"#rrggbb\"");
  }
  const size_t digits = node.text.size() / 3;
  Color color;
  for (int i = 0; i < 3; ++i) {
    int code = 0;
    const char* first = &node.text[1 + i * digits];
    std::from_chars(first, first + digits, code, 16);
    color[i] = linear_from_srgb(code / (digits == 2 ? 255.0 : 15.0));
  }
  return color;
}

std::string describe(const NumberForm& form) {
  if (form.color) return "a colour (a number, [r, g, b], \"#rrggbb\" or {kelvin: 1900})";
  const std::string noun = form.whole ? "whole number" : "number";
  if (form.most == 1) return "a " + noun;
  const int fewest = std::max(form.fewest, 2);
  const std::string count =
      fewest == form.most ? fmt::format("{}", fewest) : fmt::format("{} or {}", fewest, form.most);
  return fmt::format("{}a list of {} {}s", form.spreads || form.fewest == 1 ? "a number or " : "", count,
                     noun);
}

void check_count(const Node& list, std::string_view key, const NumberForm& form) {
  const int count = int(list.items.size());
  if (count >= form.fewest && count <= form.most && form.most > 1) return;
  const bool may_be_split = count > form.most || form.spreads;
  for (const NodePtr& item : list.items) {
    if (!hint_for(item->text).empty()) throw mismatch(*item, key, describe(form));
    if (may_be_split && item->text.find('.') == std::string::npos &&
        follows_whole_number_and_comma(item->location)) {
      throw bad_input(list.location,
                      fmt::format("'{}' needs {}, but has {}; if that is a decimal comma, write a point", key,
                                  describe(form), count));
    }
  }
  throw mismatch(list, key, describe(form));
}

}  // namespace fieldbake
