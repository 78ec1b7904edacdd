#include "schema/wording.h"

#include <fmt/core.h>

#include "core/text.h"

namespace fieldbake {
namespace {

std::string in_words(double number) { return fmt::format("{:.10g}", number); }

std::string in_words(const Tuple& tuple, bool spreads) {
  std::vector<std::string> numbers(tuple.count);
  for (int i = 0; i < tuple.count; ++i) numbers[i] = in_words(tuple[i]);
  if (numbers.empty()) return "";
  const bool are_equal = std::ranges::count(numbers, numbers[0]) == tuple.count;
  return tuple.count == 1 || (spreads && are_equal) ? numbers[0] : "[" + join(numbers) + "]";
}

std::string initial_value(const Slot& slot, const Key& key) {
  return match(
      slot.type, [](const slot::Flag& flag) -> std::string { return *flag.value ? "true" : "false"; },
      [&](const slot::Numbers& numbers) {
        return in_words(numbers.initial, key.narrow(numbers.form).spreads);
      },
      [](const slot::Animated& own) { return own.track->keys ? in_words(own.track->at(0), false) : ""; },
      [](const slot::Text& text) { return *text.value; },
      [](const slot::Choice& choice) { return choice.words[choice.initial]; },
      [](const slot::Kind& kind) { return kind.words[kind.initial]; },
      [&](const slot::Either& either) { return initial_value(either.initial(), key); },
      [](const auto&) { return std::string(); });
}

}  // namespace

std::string form_in_words(const NumberForm& form) {
  if (form.color) return "colour";
  std::string noun = form.whole ? "integer" : "number";
  if (form.most == 1) return noun;
  if (form.spreads && form.fewest == form.most) return fmt::format("1 or {} {}s", form.most, noun);
  const int fewest = form.spreads ? 1 : form.fewest;
  if (fewest == form.most) return fmt::format("{} {}s", fewest, noun);
  return fmt::format("{} {} {} {}s", fewest, form.most - fewest > 1 ? "to" : "or", form.most, noun);
}

std::string limits_in_words(const Limits& limits, double widest) {
  const bool has_low = limits.low > -widest, has_high = limits.high < widest;
  if (has_low && has_high && !limits.open_low && !limits.open_high) {
    return in_words(limits.low) + " to " + in_words(limits.high);
  }
  std::vector<std::string> parts;
  if (has_low) parts.push_back((limits.open_low ? "above " : "at least ") + in_words(limits.low));
  if (has_high) parts.push_back((limits.open_high ? "below " : "at most ") + in_words(limits.high));
  return join(parts, " and ");
}

std::string default_in_words(const Key& key) {
  if (key.is_required) return "";
  return key.shown_default.empty() ? initial_value(key.slot, key) : std::string(key.shown_default);
}

}  // namespace fieldbake
