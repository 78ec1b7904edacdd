#include "console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace fieldbake {
namespace {

bool bar_is_showing = false;
double last_shown = 0;  // seconds

bool has_terminal() {
  static const bool kTerminal = isatty(STDERR_FILENO) == 1;
  return kTerminal;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

void write_to(std::FILE* stream, std::string_view text) {
  if (bar_is_showing) std::fputs(fmt::format("\r{:70}\r", "").c_str(), stderr);
  bar_is_showing = false;
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void write_diagnostic(const Diagnostic& diagnostic, std::string_view severity) {
  const bool colored = has_terminal() && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  const int color = severity == "error" ? 31 : severity == "warning" ? 33 : 36;
  const std::string label =
      colored ? fmt::format("\033[1;{}m{}\033[0m", color, severity) : std::string(severity);
  write_to(stderr, format_diagnostic(diagnostic, label) + "\n");
}

std::string as_duration(double seconds) {
  const auto whole = int64_t(std::min(seconds + 1, 7200.0));
  if (whole < 120) return fmt::format("{} s", whole);
  return whole < 7200 ? fmt::format("{} min", whole / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ConsoleMode& console_mode() {
  static ConsoleMode mode;
  return mode;
}

void print(std::string_view text) { write_to(stdout, text); }

void print_line(std::string_view line) {
  if (!console_mode().json && !console_mode().quiet) print(fmt::format("{}\n", line));
}

void print_row(std::string_view label, std::string_view text) {
  print_line(fmt::format("  {:<11} {}", label, text));
}

void print_error(const Error& error) {
  for (const Diagnostic& diagnostic : error.diagnostics()) write_diagnostic(diagnostic, "error");
}

void print_message(const Diagnostic& diagnostic, std::string_view severity) {
  if (!console_mode().quiet) write_diagnostic(diagnostic, severity);
}

void show_progress(std::string_view label, double share, double seconds_so_far, double seconds_left) {
  constexpr int kWidth = 30;
  // Plain lines come ever more seldom, so that an hour's log holds a dozen or two.
  const double next = has_terminal() ? std::max(0.3, last_shown + 0.1) : last_shown * 1.4 + 2;
  if (console_mode().quiet || seconds_so_far < next || seconds_left <= 0) return;
  last_shown = seconds_so_far;
  const std::string status =
      fmt::format("{}{:2}%, {} left", label, int(share * 100), as_duration(seconds_left));
  if (!has_terminal()) return write_to(stderr, status + "\n");
  write_to(stderr, fmt::format("[{:{}}] {}", std::string(size_t(share * kWidth), '='), kWidth, status));
  bar_is_showing = true;
}

void show_progress(double share, double seconds_so_far) {
  if (share > 0) show_progress("", share, seconds_so_far, seconds_so_far * (1 - share) / share);
}

void clear_progress() {
  write_to(stderr, "");
  last_shown = 0;
}

}  // namespace fieldbake
