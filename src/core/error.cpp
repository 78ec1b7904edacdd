#include "core/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <tuple>

namespace fieldbake {
namespace {

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

/// The line around the place, and a caret under it. A very long line is cut to the part that matters.
std::string excerpt(const SourceLocation& location) {
  constexpr size_t kReach = 100;
  const std::string_view line = location.line_text();
  const size_t at = std::min<size_t>(std::max(location.column, 1) - 1, line.size());
  size_t first = at > kReach ? at - kReach : 0;
  size_t last = std::min(at + kReach, line.size());
  while (first > 0 && !starts_character(line[first])) --first;
  while (last < line.size() && !starts_character(line[last])) ++last;

  std::string shown(line.substr(first, last - first));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  const auto indent = std::ranges::count_if(line.substr(first, at - first), starts_character);
  return fmt::format("\n  {}\n  {}^", shown, std::string(indent, ' '));
}

}  // namespace

SourceLocation SourceLocation::of_file(const std::filesystem::path& path) {
  return {std::make_shared<const Source>(Source{path.string()})};
}

std::string_view SourceLocation::line_text() const {
  if (!source || line < 1) return {};
  std::string_view rest = source->text;
  // Blocks that end before the line are only counted, which is far quicker in a file of millions of lines.
  constexpr size_t kBlock = 4096;
  int reached = 1;
  while (rest.size() > kBlock) {
    int breaks = 0;
    for (size_t i = 0; i < kBlock; ++i) breaks += rest[i] == '\n' ? 1 : 0;
    if (reached + breaks >= line) break;
    reached += breaks;
    rest.remove_prefix(kBlock);
  }
  for (; reached < line; ++reached) {
    const size_t end = rest.find('\n');
    if (end == std::string_view::npos) return {};
    rest.remove_prefix(end + 1);
  }
  return rest.substr(0, rest.find('\n'));
}

int SourceLocation::character() const {
  if (column < 1) return 0;
  const std::string_view before = line_text().substr(0, column - 1);
  return column - static_cast<int>(before.size() - std::ranges::count_if(before, starts_character));
}

std::string format_diagnostic(const Diagnostic& diagnostic, std::string_view severity) {
  const SourceLocation& location = diagnostic.location;
  if (location.line < 1) {
    return fmt::format("{}: {}: {}", location.source ? location.file() : "fieldbake", severity,
                       diagnostic.message);
  }
  return fmt::format("{}:{}:{}: {}: {}{}", location.file(), location.line, location.character(), severity,
                     diagnostic.message, location.line_text().empty() ? "" : excerpt(location));
}

Error::Error(Fault fault, std::vector<Diagnostic> diagnostics)
    : fault_(fault), diagnostics_(std::move(diagnostics)) {
  for (const Diagnostic& diagnostic : diagnostics_) {
    text_ += (text_.empty() ? "" : "\n") + format_diagnostic(diagnostic, "error");
  }
}

Error Error::at(const SourceLocation& location) const {
  std::vector<Diagnostic> placed = diagnostics_;
  for (Diagnostic& diagnostic : placed) {
    if (!diagnostic.location.source) diagnostic.location = location;
  }
  return {fault_, std::move(placed)};
}

Error bad_input(std::string message) { return bad_input({}, std::move(message)); }
Error bad_input(SourceLocation location, std::string message) {
  return {Fault::kInput, {{std::move(location), std::move(message)}}};
}

Error already_reported() { return {Fault::kInput, {}}; }

bool ErrorList::attempt(const SourceLocation& location, FunctionRef<void()> step) {
  if (errors_.size() >= kMostErrors) return false;
  try {
    step();
    return true;
  } catch (const Error& error) {
    if (error.fault() != Fault::kInput) throw;
    add(error.at(location).diagnostics());
    return false;
  }
}

void ErrorList::add(const std::vector<Diagnostic>& errors) {
  errors_.insert(errors_.end(), errors.begin(), errors.end());
}

void ErrorList::raise() const {
  if (empty()) return;
  const auto key = [](const Diagnostic& d) {
    return std::tuple(d.location.file(), d.location.line, d.location.column, d.message);
  };
  std::vector<Diagnostic> errors = errors_;
  std::ranges::sort(errors, {}, key);
  const auto same = [&](const Diagnostic& a, const Diagnostic& b) { return key(a) == key(b); };
  errors.erase(std::unique(errors.begin(), errors.end(), same), errors.end());
  errors.resize(std::min(errors.size(), kMostErrors));
  throw Error(Fault::kInput, std::move(errors));
}

Error failure(std::string message) { return failure({}, std::move(message)); }
Error failure(SourceLocation location, std::string message) {
  return {Fault::kWork, {{std::move(location), std::move(message)}}};
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return failure("out of memory");
  } catch (const std::exception& error) {
    return failure(error.what());
  }
}

}  // namespace fieldbake
