// Reading whole files, and the one way that files are written: whole, or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>

#include "core/callables.h"

namespace fieldbake {

/// Where an encoder puts its bytes. Throws if they cannot be stored.
using Sink = FunctionRef<void(std::string_view)>;

/// "-" is standard input. Throws bad_input, naming the file and the cause.
/// Stops reading once it has more than `most` bytes.
std::string read_file(const std::filesystem::path& path, size_t most = std::numeric_limits<size_t>::max());

/// Makes the file's folder, and replaces the file with what `encode` writes only once all of that is
/// stored. Until then, and after any error or kill, an earlier file stays as it was. Returns the size.
/// A link is written through. A device, a pipe or an open file such as /dev/stdout is added to, as it comes.
uint64_t write_file(const std::filesystem::path& path, FunctionRef<void(Sink)> encode);
uint64_t write_bytes(const std::filesystem::path& path, std::string_view bytes);

/// Call before any file is opened. If standard input, output or error is closed, the next file would take its
/// number, and messages would land in it. Reading or writing them still fails.
void reserve_standard_descriptors();

/// Before exiting on a signal: removes the temporary files of writes in progress, and lets none finish.
void stop_writing_files();

}  // namespace fieldbake
