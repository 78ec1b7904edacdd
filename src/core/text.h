// Text as people save and type it, read the same way in every locale.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fieldbake {

/// UTF-8 with LF line ends and no byte-order mark, from UTF-8, UTF-16 or Windows-1252 with any line ends.
std::string decode_text(std::string_view bytes);

/// A finite decimal number, such as `010`, `+.5` or `1e3`, that fills the whole text.
std::optional<double> parse_number(std::string_view text);

std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// "; did you mean 'x'?" for the candidate nearest to `word`, or nothing if none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

/// Such as "1.5 GB".
std::string format_bytes(double bytes);

}  // namespace fieldbake
