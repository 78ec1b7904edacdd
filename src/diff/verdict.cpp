#include "diff/verdict.h"

#include <fmt/core.h>

#include <cmath>

#include "core/text.h"

namespace fieldbake {
namespace {

/// Such as "(3, 4) in R".
std::string describe_place(const Worst& worst) {
  std::vector<std::string> numbers;
  numbers.reserve(worst.at.size());
  for (const int number : worst.at) numbers.push_back(std::to_string(number));
  return numbers.empty() ? fmt::format("'{}'", worst.channel)
                         : fmt::format("({}) in {}", join(numbers), worst.channel);
}

}  // namespace

std::string find_fault(const Measures& measures, const CompareLimits& limits, std::string_view units) {
  if (!measures.worst) return {};
  const Worst& worst = *measures.worst;
  const std::string place = describe_place(worst);
  if (std::isnan(worst.actual)) return fmt::format("NaN at {}", place);
  if (std::isnan(worst.golden)) return fmt::format("the golden has a NaN at {}", place);
  const std::string values = fmt::format("{:.9g}, but the golden has {:.9g}", worst.actual, worst.golden);
  if (std::isinf(measures.max_abs))
    return fmt::format("an infinity that is not shared, at {}: {}", place, values);

  const double allowed = allowed_pixels(limits.allow.value_or(0.0), double(measures.total)).value_or(0);
  if (double(measures.failing) > allowed) {
    return fmt::format("{} of {} {} {}{}, by up to {:.3g} at {}: {}", measures.failing, measures.total, units,
                       measures.failing == 1 ? "differs" : "differ",
                       allowed > 0 ? fmt::format(" ({:.0f} may)", allowed) : "", measures.max_abs, place,
                       values);
  }
  if (limits.hard && measures.max_abs > *limits.hard) {
    return fmt::format("off by {:.3g}, over the hard limit of {}, at {}: {}", measures.max_abs, *limits.hard,
                       place, values);
  }
  if (limits.flip && measures.flip && *measures.flip > *limits.flip) {
    return fmt::format("mean FLIP is {:.6f}, over the limit of {}", *measures.flip, *limits.flip);
  }
  return {};
}

}  // namespace fieldbake
