#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace fieldbake {
namespace {

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += char(code);
    return;
  }
  const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += char(0xFF << (7 - tail) | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) text += char(0x80 | (code >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool little_endian) {
  const auto unit = [&](size_t i) {
    return char32_t(uint8_t(bytes[i + (little_endian ? 1 : 0)]) << 8 |
                    uint8_t(bytes[i + (little_endian ? 0 : 1)]));
  };
  std::string text;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unit(i);
    if (code >> 10 == 0x36 && i + 3 < bytes.size() && unit(i + 2) >> 10 == 0x37) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(i) & 0x3FF));
    }
    append_utf8(text, code >> 11 == 0x1B ? U'\uFFFD' : code);
  }
  return text;
}

/// The length of the UTF-8 sequence that `bytes` begins with, or 0 if it begins with none.
size_t utf8_length(std::string_view bytes) {
  const uint8_t lead = bytes[0];
  const size_t length = lead < 0x80   ? 1
                        : lead < 0xC2 ? 0
                        : lead < 0xE0 ? 2
                        : lead < 0xF0 ? 3
                        : lead < 0xF5 ? 4
                                      : 0;
  for (size_t i = 1; i < length; ++i) {
    if (i >= bytes.size() || (bytes[i] & 0xC0) != 0x80) return 0;
  }
  return length;
}

char32_t from_windows_1252(uint8_t byte) {
  constexpr std::u32string_view kFrom0x80 = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  return byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte;
}

/// Edits between two words, where swapping neighbours counts as one.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1), above(row), above_that(row);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    above_that.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], above_that[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  // Without a byte-order mark, UTF-16 shows in the zero half of its first character.
  std::string converted;
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[0] != 0 && bytes[1] == 0)) {
    bytes = converted = from_utf16(bytes, true);
  } else if (bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == 0 && bytes[1] != 0)) {
    bytes = converted = from_utf16(bytes, false);
  }
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);

  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    size_t used =
        std::ranges::find_if(bytes, [](uint8_t c) { return c == '\r' || c >= 0x80; }) - bytes.begin();
    if (used == 0 && bytes[0] != '\r') used = utf8_length(bytes);
    if (used > 0) {
      text += bytes.substr(0, used);
    } else if (bytes[0] != '\r') {
      append_utf8(text, from_windows_1252(bytes[0]));
    } else if (!bytes.starts_with("\r\n")) {
      text += '\n';
    }
    bytes.remove_prefix(std::max<size_t>(used, 1));
  }
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  return lower;
}

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(std::min(end + 1, text.size()))) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(&word == words.data() ? "" : separator).append(word);
  return text;
}

std::string extension_of(const std::filesystem::path& path) { return lowercase(path.extension().string()); }

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr size_t kLongestWord = 80;
  if (word.size() > kLongestWord) return "";
  const std::string lower = lowercase(word);
  const std::string* nearest = nullptr;
  size_t fewest = std::max<size_t>(1, (word.size() + 1) / 3) + 1;
  for (const std::string& candidate : candidates) {
    const size_t edits = edit_distance(lower, lowercase(candidate.substr(0, 2 * kLongestWord)));
    if (edits < fewest) {
      fewest = edits;
      nearest = &candidate;
    }
  }
  // Failing that, a longer name that holds the word: `outer_radius` for `radius`.
  for (auto candidate = candidates.rbegin(); !nearest && candidate != candidates.rend(); ++candidate) {
    if (word.size() >= 3 && candidate->find(lower) != std::string::npos) nearest = &*candidate;
  }
  return nearest ? fmt::format("; did you mean '{}'?", *nearest) : "";
}

std::string format_bytes(double bytes) {
  if (bytes < 1000) return fmt::format("{:.0f} bytes", bytes);
  const char* prefix = "kMGTPE";
  for (bytes /= 1000; bytes >= 999.5 && prefix[1] != 0; bytes /= 1000) ++prefix;
  return fmt::format("{:.3g} {}B", bytes, *prefix);
}

}  // namespace fieldbake
