// Each scene key is described once, in its struct's `describe`. Parsing, suggestions, hashing, the JSON
// Schema and the reference page all come from that description; defaults are the struct's own.
#pragma once

#include <deque>
#include <memory>

#include "core/callables.h"
#include "schema/slot.h"

namespace fieldbake {

/// The numbers that a key takes.
struct Limits {
  static constexpr double kWidest = 1e30;  ///< leaves room to multiply in float

  double low = -kWidest, high = kWidest;
  bool open_low = false, open_high = false;
};

/// Limits and form reach through lists, tables and alternatives to the numbers inside, but not into groups.
struct Key {
  std::string_view name;
  std::string_view help;
  Slot slot;
  bool is_required = false;
  Limits limits;
  int fewest = 0, most = 0;  ///< numbers in the value; 0 leaves that to its type
  bool is_whole = false, is_spread = false;
  std::string_view shown_default;  ///< where the struct's own value does not tell it

  Key& required();
  Key& at_least(double low);
  Key& above(double low);
  Key& at_most(double high);
  Key& below(double high);
  Key& within(double low, double high) { return at_least(low).at_most(high); }
  /// A positive number of metres.
  Key& length();
  Key& count(int fewest_numbers, int most_numbers);
  Key& whole();
  /// One number may stand for all of a vector's.
  Key& spreads();
  Key& by_default(std::string_view description);

  /// The form of the numbers in `type`, as this key narrows it.
  NumberForm narrow(NumberForm type) const;
};

/// One of a list of types that each keep their settings in a file of their own.
template <class Interface>
struct KindOf {
  const char* name;
  std::shared_ptr<Interface> (*make)();
};

/// What a rule that spans several keys may ask and report.
class Review {
 public:
  virtual bool has(std::string_view key) const = 0;
  /// Points at the key's value, or at the whole mapping if the key was not written.
  virtual void reject(std::string_view key, std::string message) = 0;
  /// Rejects each of `dependents` that was written without `key`.
  void only_with(std::string_view key, std::initializer_list<std::string_view> dependents);

 protected:
  ~Review() = default;
};

class Keys {
 public:
  using Rule = std::function<void(Review&)>;

  template <class T>
  Key& add(std::string_view name, T& value, std::string_view help) {
    return add_slot(name, slot_for(value), help);
  }

  /// A word that picks one of the variant's structs by its `kName`; that struct's keys then join these.
  template <class... Kinds>
  Key& add_kind(std::string_view name, std::variant<Kinds...>& value, std::string_view help) {
    const auto choose = [&value](size_t chosen, Keys& keys) {
      size_t i = 0;
      ((i++ == chosen ? std::get<Kinds>(value = Kinds{}).describe(keys) : void()), ...);
    };
    return add_slot(name, {slot::Kind{{Kinds::kName...}, value.index(), choose}}, help);
  }

  /// The same, for types that are known only by their interface.
  template <class Interface>
  Key& add_kind(std::string_view name, std::shared_ptr<Interface>& value,
                const std::vector<KindOf<Interface>>& kinds, std::string_view help) {
    slot::Kind slot{.choose = [&value, &kinds](size_t chosen, Keys& keys) {
      value = kinds[chosen].make();
      value->describe(keys);
    }};
    for (const KindOf<Interface>& kind : kinds) slot.words.emplace_back(kind.name);
    return add_slot(name, {std::move(slot)}, help).required();
  }

  Key& add_slot(std::string_view name, Slot slot, std::string_view help);

  /// Runs once all of these keys have been read without error.
  void add_rule(Rule rule);

  const std::deque<Key>& all() const { return keys_; }
  const std::vector<Rule>& rules() const { return rules_; }

 private:
  std::deque<Key> keys_;
  std::vector<Rule> rules_;
};

}  // namespace fieldbake
