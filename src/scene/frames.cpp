#include "scene/frames.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "schema/keys.h"

namespace fieldbake {
namespace {

constexpr size_t kMostNumbers = 1'000'000;

/// The length of the `%d` or `%04d` that `text` begins with, or 0.
size_t printf_length(std::string_view text) {
  if (!text.starts_with('%')) return 0;
  const size_t end = text.find_first_not_of("0123456789", 1);
  return end <= 3 && text[end] == 'd' ? end + 1 : 0;
}

struct Run {
  int first, last, step;
};

/// Every frame checks the range, so this must not take a time that grows with their number.
std::vector<Run> runs_in(std::string_view text) {
  const auto wrong = [&](std::string_view cause) {
    return bad_input(
        fmt::format("'{}' is not a range like 1-48, 1-47x2 or 3,7: {}", text.substr(0, 80), cause));
  };
  const auto whole = [&](std::string_view digits) {
    const std::optional<double> number = parse_number(trim(digits));
    if (!number || *number != std::floor(*number) || *number < 0 || *number > 1e9) {
      throw wrong("it needs whole numbers from 0 to 1000000000");
    }
    return int(*number);
  };

  std::vector<Run> runs;
  size_t count = 0;
  for (const std::string_view part : split(text, ',')) {
    const size_t times = part.find_first_of("xX");
    const std::string_view span = part.substr(0, times);
    const size_t dash = span.find('-');
    const int first = whole(span.substr(0, dash));
    const int last = dash == std::string_view::npos ? first : whole(span.substr(dash + 1));
    const int step = times == std::string_view::npos ? 1 : whole(part.substr(times + 1));
    if (last < first) throw wrong("it runs backward");
    if (step == 0) throw wrong("its step is 0");
    count += (last - first) / step + 1;
    if (count > kMostNumbers) throw wrong("it is over the limit of a million");
    runs.push_back({first, last, step});
  }
  return runs;
}

}  // namespace

std::vector<int> parse_range(std::string_view text) {
  std::vector<int> numbers;
  for (const auto& [first, last, step] : runs_in(text)) {
    for (int number = first; number <= last; number += step) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

int FrameSettings::frame_at(double time) const { return int(std::lround(time * fps)) + 1; }

void FrameSettings::describe(Keys& keys) {
  keys.add("range", range, "Such as 1-48, 1-47x2 or 3,7; between braces, commas need quotes.");
  keys.add("fps", fps, "Frame f is at time (f - 1) / fps.").within(1e-6, 1e9);
  keys.add_rule([this](Review& review) {
    try {
      runs_in(range);
    } catch (const Error& error) {
      review.reject("range", error.diagnostics().front().message);
    }
  });
}

std::string with_frame_number(std::string_view path, int frame, std::string_view literal) {
  const bool protects = literal.find_first_of("#%") != std::string_view::npos;
  std::string result;
  while (!path.empty()) {
    size_t used = 1;
    if (protects && path.starts_with(literal)) {
      used = literal.size();
      result += literal;
    } else if (path.starts_with('#')) {
      used = std::min(path.find_first_not_of('#'), path.size());
      result += fmt::format("{:0{}}", frame, used);
    } else if (printf_length(path) > 0) {
      used = printf_length(path);
      result += fmt::format("{:0{}}", frame, int(parse_number(path.substr(1, used - 2)).value_or(0)));
    } else {
      result += path.front();
    }
    path.remove_prefix(used);
  }
  return result;
}

}  // namespace fieldbake
