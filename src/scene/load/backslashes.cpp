#include "scene/load/backslashes.h"

#include <fmt/core.h>

#include <charconv>
#include <optional>

namespace fieldbake {
namespace {

/// The code in the `\xXX`, `\uXXXX` or `\UXXXXXXXX` that `text` begins with, if `letter` is its letter.
std::optional<uint32_t> escaped_code(std::string_view text, char letter) {
  const size_t length = letter == 'x' ? 4 : letter == 'u' ? 6 : letter == 'U' ? 10 : std::string_view::npos;
  if (text.size() < length || text[0] != '\\' || text[1] != letter) return std::nullopt;
  uint32_t code = 0;
  const char* end = text.data() + length;
  return std::from_chars(text.data() + 2, end, code, 16).ptr == end ? std::optional(code) : std::nullopt;
}

/// No name holds a tab or a line break, so `\t` and `\n` begin the names of files.
bool is_windows_path(std::string_view inside) {
  for (size_t at = inside.find('\\'); at != std::string_view::npos; at = inside.find('\\', at + 2)) {
    const char letter = inside[at + 1];
    if (std::string_view("\\\"/ \n").find(letter) == std::string_view::npos &&
        !escaped_code(inside.substr(at), letter))
      return true;
  }
  return false;
}

}  // namespace

std::string with_plain_escapes(std::string_view inside) {
  const bool is_path = is_windows_path(inside);
  std::string plain;
  for (std::string_view rest = inside; !rest.empty();) {
    size_t used = 1;
    const uint32_t high = is_path ? 0 : escaped_code(rest, 'u').value_or(0);
    if (const uint32_t low = high >> 10 == 0x36 ? escaped_code(rest.substr(6), 'u').value_or(0) : 0;
        low >> 10 == 0x37) {
      plain += fmt::format("\\U{:08X}", 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)));
      used = 12;
    } else if (rest[0] != '\\') {
      plain += rest[0];
    } else if (is_path && std::string_view("\\\"\n").find(rest[1]) == std::string_view::npos) {
      plain += '/';
    } else {
      used = 2;
      plain += rest.substr(0, 2);
    }
    rest.remove_prefix(used);
  }
  plain += '"';
  plain.resize(inside.size() + 1, ' ');
  return plain;
}

std::string_view doubtful_escape(std::string_view inside) {
  if (is_windows_path(inside)) return {};
  for (size_t at = inside.find('\\'); at != std::string_view::npos; at = inside.find('\\', at + 2)) {
    const uint32_t code = escaped_code(inside.substr(at), 'x').value_or(' ');
    const bool is_control = code < ' ' || (code >= 0x7F && code < 0xA0);
    const bool is_plain = (code >= '0' && code <= '9') || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z');
    if (at > 0 && (is_control || is_plain)) return inside.substr(at, 4);
  }
  return {};
}

}  // namespace fieldbake
