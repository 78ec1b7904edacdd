// Comparisons as documents: JUnit for CI servers, and one HTML page for people.
#pragma once

#include <span>

#include "core/file.h"
#include "diff/comparison.h"

namespace fieldbake {

/// In a word: "ok", "differs", "error", "skipped", or what was done to the golden.
std::string outcome_of(const Comparison& result);

/// Such as "2 of 14 files differ".
std::string summarize(std::span<const Comparison> results);

/// CI servers follow a test by its suite and its name, so `suite` is the same in every run.
void write_junit(std::span<const Comparison> results, std::string_view suite, Sink sink);

/// The page refers to no other file.
void write_html(std::span<const Comparison> results, std::string_view title, Sink sink);

}  // namespace fieldbake
