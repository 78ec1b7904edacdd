// A setting's type and storage with the C++ type erased, so that one walker can parse any setting and
// another can document it.
#pragma once

#include <functional>
#include <optional>
#include <variant>

#include "core/color.h"
#include "formats/options.h"
#include "schema/values.h"

namespace fieldbake {

class Keys;
struct Slot;

/// How a number or a few numbers may be written.
struct NumberForm {
  int fewest = 1, most = 1;
  bool whole = false;
  bool spreads = false;  ///< one number stands for all
  bool color = false;    ///< "#rrggbb" works too
};

namespace slot {

// clang-format off
/// Dealt with before the settings are read.
struct Directive {};
struct Flag { bool* value; };
struct Numbers { NumberForm form; Tuple initial; std::function<void(const Tuple&)> set; };
struct Animated { static constexpr NumberForm kForm{.fewest = 1, .most = 3}; Track* track; };
struct Text { std::string* value; };
struct Word { std::variant<Name*, BakeRef*, ObjectName*, MaterialName*> name; };
struct Path { InputPath* value; };
struct Choice { std::vector<std::string> words; size_t initial; std::function<void(size_t)> set; };
/// A choice that brings further keys into the same mapping.
struct Kind { std::vector<std::string> words; size_t initial; std::function<void(size_t, Keys&)> choose; };
struct Group { std::function<void(Keys&)> describe; Provenance* provenance; };
struct List { std::function<void()> clear; std::function<Slot()> append; };
struct ByName { std::function<Slot(const Name&)> insert; };
struct ByNumber { std::function<Slot(double)> insert; };
struct Optional { std::function<Slot()> emplace; };
/// The first alternative that the text's shape suits.
struct Either { std::vector<std::function<Slot()>> alternatives; std::function<Slot()> initial; };
// clang-format on

}  // namespace slot

struct Slot {
  std::variant<slot::Directive, slot::Flag, slot::Numbers, slot::Animated, slot::Text, slot::Word, slot::Path,
               slot::Choice, slot::Kind, slot::Group, slot::List, slot::ByName, slot::ByNumber,
               slot::Optional, slot::Either>
      type;
};

Slot slot_for(bool& value);
Slot slot_for(int& value);
Slot slot_for(int64_t& value);
Slot slot_for(double& value);
Slot slot_for(Vec3& value);
Slot slot_for(Color& value);
Slot slot_for(Tuple& value);
Slot slot_for(Interval& value);
Slot slot_for(Track& value);
Slot slot_for(std::string& value);
Slot slot_for(Name& value);
Slot slot_for(BakeRef& value);
Slot slot_for(ObjectName& value);
Slot slot_for(MaterialName& value);
Slot slot_for(InputPath& value);

template <class T>
concept Described = requires(T value, Keys& keys) {
  value.describe(keys);
};

// clang-format off
template <class T> requires std::is_enum_v<T> Slot slot_for(T& value);
template <Described T> Slot slot_for(T& value);
template <class T> Slot slot_for(std::vector<T>& list);
template <class T> Slot slot_for(Table<T>& table);
template <class T> Slot slot_for(Ramp<T>& ramp);
template <class T> Slot slot_for(std::optional<T>& value);
template <class... T> Slot slot_for(std::variant<T...>& value);

template <class T> requires std::is_enum_v<T>
Slot slot_for(T& value) {
  const auto all = words(value);
  return {slot::Choice{{all.begin(), all.end()}, size_t(value), [&value](size_t i) { value = T(i); }}};
}
// clang-format on

template <Described T>
Slot slot_for(T& value) {
  Provenance* provenance = nullptr;
  if constexpr (requires { value.provenance; }) provenance = &value.provenance;
  return {slot::Group{[&value](Keys& keys) { value.describe(keys); }, provenance}};
}

template <class T>
Slot slot_for(std::vector<T>& list) {
  return {slot::List{[&list] { list.clear(); }, [&list] { return slot_for(list.emplace_back()); }}};
}

template <class T>
Slot slot_for(Table<T>& table) {
  return {slot::ByName{[&table](const Name& name) {
    table.emplace_back().name = name;
    return slot_for(table.back().value);
  }}};
}

template <class T>
Slot slot_for(Ramp<T>& ramp) {
  return {slot::ByNumber{[&ramp](double key) { return slot_for(ramp[key]); }}};
}

template <class T>
Slot slot_for(std::optional<T>& value) {
  return {slot::Optional{[&value] { return slot_for(value.emplace()); }}};
}

template <class... T>
Slot slot_for(std::variant<T...>& value) {
  return {slot::Either{{[&value] { return slot_for(std::get<T>(value = T{})); }...},
                       [&value] { return std::visit([](auto& held) { return slot_for(held); }, value); }}};
}

}  // namespace fieldbake
