#include "schema/keys.h"

#include <fmt/core.h>

#include "schema/placement.h"

namespace fieldbake {

Key& Key::required() {
  is_required = true;
  return *this;
}

Key& Key::at_least(double low) {
  limits.low = low;
  return *this;
}

Key& Key::above(double low) {
  limits.open_low = true;
  return at_least(low);
}

Key& Key::at_most(double high) {
  limits.high = high;
  return *this;
}

Key& Key::below(double high) {
  limits.open_high = true;
  return at_most(high);
}

Key& Key::length() { return above(0).at_most(kFarthest); }

Key& Key::count(int fewest_numbers, int most_numbers) {
  fewest = fewest_numbers;
  most = most_numbers;
  return *this;
}

Key& Key::whole() {
  is_whole = true;
  return *this;
}

Key& Key::spreads() {
  is_spread = true;
  return *this;
}

Key& Key::by_default(std::string_view description) {
  shown_default = description;
  return *this;
}

NumberForm Key::narrow(NumberForm type) const {
  if (most > 0) {
    type.fewest = fewest;
    type.most = most;
  }
  type.whole |= is_whole;
  type.spreads |= is_spread;
  return type;
}

void Review::only_with(std::string_view key, std::initializer_list<std::string_view> dependents) {
  for (const std::string_view dependent : dependents) {
    if (has(dependent) && !has(key)) reject(dependent, fmt::format("'{}' needs '{}'", dependent, key));
  }
}

void Keys::add_rule(Rule rule) { rules_.push_back(std::move(rule)); }

Key& Keys::add_slot(std::string_view name, Slot slot, std::string_view help) {
  return keys_.emplace_back(Key{name, help, std::move(slot)});
}

}  // namespace fieldbake
