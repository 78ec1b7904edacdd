// The terminal: results go to stdout; messages and progress to stderr.
#pragma once

#include <string_view>

#include "core/error.h"

namespace fieldbake {

struct ConsoleMode {
  bool json = false, quiet = false, verbose = false;
};

ConsoleMode& console_mode();

/// To stdout, as it is.
void print(std::string_view text);
/// A line of results for people, left out under --json and --quiet.
void print_line(std::string_view line);
/// Of a table with two columns.
void print_row(std::string_view label, std::string_view text);

void print_error(const Error& error);
/// Left out under --quiet. `severity` is "warning" or "note".
void print_message(const Diagnostic& diagnostic, std::string_view severity);

/// A bar with the time left on a terminal, and a few plain lines elsewhere. Quick work shows nothing.
void show_progress(std::string_view label, double share, double seconds_so_far, double seconds_left);
/// For work that goes at an even pace.
void show_progress(double share, double seconds_so_far);
void clear_progress();

}  // namespace fieldbake
