// What a path stands for.
#pragma once

#include <filesystem>

namespace fieldbake {

/// Where a link leads, even if nothing is there yet. It stops at a link such as /proc/self/fd/1, which stands
/// for an open file and not for a name.
std::filesystem::path link_target(const std::filesystem::path& path);

/// Whether the path is such a link, or would be if that descriptor were open.
bool names_a_descriptor(const std::filesystem::path& path);

/// One name for a file, however it was reached and whether or not it exists.
std::filesystem::path resolved(const std::filesystem::path& path);

/// Whether the path is relative, and leads to nothing above where it starts.
bool stays_within(const std::filesystem::path& path);

/// The name without its folder and extension; "stdin" for "-".
std::string stem_of(const std::filesystem::path& path);

/// Before long work: throws a failure if it is plain already that no file can be written here.
void check_writable(const std::filesystem::path& path);

}  // namespace fieldbake
