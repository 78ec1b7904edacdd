// Make rules, as Make and Ninja both read them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fieldbake {

/// "targets: inputs", then an empty rule for each input, without which Make would stop at one that has been
/// deleted. Throws bad_input for a name with a line break, which no depfile can hold.
std::string make_rule(const std::vector<std::filesystem::path>& targets,
                      const std::vector<std::filesystem::path>& inputs);

/// Warnings about the names that Make or Ninja will misread, however they are written.
std::vector<std::string> depfile_warnings(const std::vector<std::filesystem::path>& names);

}  // namespace fieldbake
