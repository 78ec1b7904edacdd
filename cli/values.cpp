#include "values.h"

#include <fmt/core.h>

#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "schema/placement.h"

namespace fieldbake {
namespace {

Error wrong(std::string_view option, std::string_view wanted, std::string_view text) {
  return bad_input(fmt::format("{} needs {}, but got '{}'", option, wanted, text));
}

}  // namespace

double number_option(std::string_view option, std::string_view text, double least, double most) {
  const std::optional<double> number = parse_number(trim(text));
  if (number && *number >= least && *number <= most) return *number;
  throw wrong(option, fmt::format("a number from {:g} to {:g}", least, most), text);
}

int integer_option(std::string_view option, std::string_view text, int least, int most) {
  const std::optional<double> number = parse_number(trim(text));
  if (number && *number >= least && *number <= most && *number == std::floor(*number)) return int(*number);
  throw wrong(option, fmt::format("a whole number from {} to {}", least, most), text);
}

std::vector<double> numbers_option(std::string_view option, std::string_view text, size_t fewest, size_t most,
                                   std::string_view form) {
  std::vector<double> numbers;
  for (const std::string_view part : split(text, ',')) {
    const std::optional<double> number = parse_number(trim(part));
    if (!number || std::abs(*number) > kFarthest) throw wrong(option, form, text);
    numbers.push_back(*number);
  }
  if (numbers.size() < fewest || numbers.size() > most) throw wrong(option, form, text);
  return numbers;
}

double bytes_option(std::string_view option, std::string_view text) {
  std::string digits = lowercase(trim(text));
  for (const char letter : {'b', 'i'}) {
    if (digits.ends_with(letter)) digits.pop_back();
  }
  const size_t power = digits.empty() ? 0 : std::string_view("kmgt").find(digits.back()) + 1;
  if (power > 0) digits.pop_back();
  const double number = parse_number(trim(digits)).value_or(-1);
  if (number < 0) throw wrong(option, "a size such as 500M or 4G", text);
  return std::ldexp(number, 10 * int(power));
}

}  // namespace fieldbake
