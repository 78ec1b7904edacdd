// What a path stands for.
#pragma once

#include <filesystem>

namespace fieldbake {

/// One name for a file, however it was reached and whether or not it exists.
std::filesystem::path resolved(const std::filesystem::path& path);

/// Whether the path is relative, and leads to nothing above where it starts.
bool stays_within(const std::filesystem::path& path);

/// The name without its folder and extension; "stdin" for "-".
std::string stem_of(const std::filesystem::path& path);

/// Before long work: throws a failure if it is plain already that no file can be written here.
void check_writable(const std::filesystem::path& path);

}  // namespace fieldbake
