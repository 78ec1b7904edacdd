// `decode_text`, by way of iconv.
#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "core/error.h"
#include "core/text.h"

namespace fieldbake {
namespace {

/// To UTF-8. Where the bytes are not in that encoding, `mend` gives the text for the next `unit` of them.
std::string convert(std::string_view bytes, const char* encoding, size_t unit,
                    FunctionRef<std::string(std::string_view)> mend) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(opened) == -1) throw failure(fmt::format("iconv cannot read {}", encoding));
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  std::array<char, 16384> buffer;
  while (bytes.size() >= unit) {
    char *in = const_cast<char*>(bytes.data()), *out = buffer.data();
    size_t unread = bytes.size(), room = buffer.size();
    const bool is_stuck = iconv(opened, &in, &unread, &out, &room) == size_t(-1) && errno != E2BIG;
    text.append(buffer.data(), out);
    bytes = {in, unread};
    if (!is_stuck || bytes.size() < unit) continue;
    text += mend(bytes.substr(0, unit));
    bytes.remove_prefix(unit);
  }
  return text;
}

/// Windows-1252 has one byte for each character, so the 128 beyond ASCII are converted once.
std::string from_windows_1252(std::string_view byte) {
  static const auto kCharacters = [] {
    std::array<std::string, 128> characters;
    for (size_t i = 0; i < characters.size(); ++i)
      characters[i] =
          convert(std::string(1, char(128 + i)), "CP1252", 1, [](auto) { return std::string("?"); });
    return characters;
  }();
  return kCharacters[byte[0] & 0x7F];
}

std::string to_utf8(std::string_view bytes) {
  const auto replace = [](std::string_view) { return std::string("\uFFFD"); };
  // Without a byte-order mark, UTF-16 shows in the zero half of its first character.
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[0] != 0 && bytes[1] == 0))
    return convert(bytes, "UTF-16LE", 2, replace);
  if (bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == 0 && bytes[1] != 0))
    return convert(bytes, "UTF-16BE", 2, replace);
  if (std::ranges::all_of(bytes, [](uint8_t byte) { return byte < 0x80; })) return std::string(bytes);
  return convert(bytes, "UTF-8", 1, [](std::string_view byte) { return from_windows_1252(byte); });
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  std::string text = to_utf8(bytes);
  std::string_view rest = text;
  while (rest.starts_with("\uFEFF")) rest.remove_prefix(3);
  if (rest.size() == text.size() && rest.find('\r') == std::string_view::npos) return text;
  size_t kept = 0;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    if (!rest.starts_with("\r\n")) text[kept++] = rest[0] == '\r' ? '\n' : rest[0];
  }
  text.resize(kept);
  return text;
}

}  // namespace fieldbake
