#include "diff/limits.h"

#include "core/text.h"
#include "schema/keys.h"

namespace fieldbake {

std::optional<double> allowed_pixels(const Allowance& allow, double pixels) {
  const std::string* text = std::get_if<std::string>(&allow);
  if (text && text->ends_with('%')) {
    const auto share = parse_number(trim(std::string_view(*text).substr(0, text->size() - 1)));
    if (!share || *share < 0 || *share > 100) return {};
    // The margin keeps 0.57% of 10000 pixels from rounding down to 56.
    return std::floor(*share * pixels / 100 * (1 + 1e-12));
  }
  const auto count = text ? parse_number(*text) : std::get<double>(allow);
  return count && *count >= 0 && *count == std::floor(*count) ? count : std::nullopt;
}

CompareLimits CompareLimits::over(const CompareLimits& others) const {
  return {abs ? abs : others.abs,
          rel ? rel : others.rel,
          allow ? allow : others.allow,
          hard ? hard : others.hard,
          flip ? flip : others.flip,
          noise ? noise : others.noise,
          is_exact};
}

void CompareLimits::describe(Keys& keys) {
  keys.add("abs", abs, "A sample fails when it is off by more than abs + rel x |golden|.")
      .at_least(0)
      .by_default("0");
  keys.add("rel", rel, "The part of that limit that grows with the golden's value.")
      .at_least(0)
      .by_default("0");
  keys.add("allow", allow, "How many pixels may fail: a count, or a share such as 0.5%.").by_default("0");
  keys.add("hard", hard, "No sample may be off by more than this, whatever `allow` says.").at_least(0);
  keys.add("flip", flip, "The largest mean FLIP. Alone, it replaces the other limits for R, G and B.")
      .within(0, 1);
  keys.add("noise", noise, "Also matches a picture that differs from its golden only in its noise.")
      .by_default("false");
  keys.add_rule([this](Review& review) {
    if (allow && !allowed_pixels(*allow, 1)) {
      review.reject("allow", "'allow' takes a whole count of pixels, or a share from 0% to 100%");
    }
  });
}

}  // namespace fieldbake
