// How far a file may be from its golden: an output's `compare`, and the options of `diff` and `verify`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace fieldbake {

class Keys;

/// A count of pixels, or text such as "0.5%".
using Allowance = std::variant<double, std::string>;

/// How many of `pixels` may fail; nothing unless it is a whole count or a share from 0% to 100%.
std::optional<double> allowed_pixels(const Allowance& allow, double pixels);

/// With none set, files must hold equal values.
struct CompareLimits {
  std::optional<double> abs, rel;
  std::optional<Allowance> allow;
  std::optional<double> hard, flip;
  std::optional<bool> noise;
  bool is_exact = false;  ///< even between pictures of different revisions

  bool has_sample_limits() const { return abs || rel || allow || hard; }
  /// These limits, and those of `others` wherever these are not set.
  CompareLimits over(const CompareLimits& others) const;
  void describe(Keys& keys);
};

}  // namespace fieldbake
