// Numbers, colours, flags and words from a tree, with messages that name the usual slips.
// Each `read_` function throws bad_input at the place of what is wrong.
#pragma once

#include "scene/load/tree.h"
#include "schema/keys.h"

namespace fieldbake {

std::optional<bool> parse_flag(std::string_view text);

/// "'key' needs WANTED, but is ...".
Error mismatch(const Node& node, std::string_view key, std::string_view wanted);

/// A scalar that is not empty.
const std::string& read_text(const Node& node, std::string_view key, std::string_view wanted);

/// `written` as seen from the file that `location` is in, with backslashes taken as slashes.
std::filesystem::path resolve_path(std::string written, const SourceLocation& location);

bool read_flag(const Node& node, std::string_view key);
/// The index among `words`, in any letter case.
size_t read_choice(const Node& node, std::string_view key, const std::vector<std::string>& words);
double read_number(const Node& node, std::string_view key, bool whole, const Limits& limits);
Color read_hex_color(const Node& node, std::string_view key);

/// Such as "a whole number" or "a list of 3 numbers".
std::string describe(const NumberForm& form);

/// Throws if a list has too few or too many numbers.
void check_count(const Node& list, std::string_view key, const NumberForm& form);

}  // namespace fieldbake
