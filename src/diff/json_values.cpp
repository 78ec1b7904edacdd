#include "diff/json_values.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "diff/verdict.h"
#include "formats/json_nesting.h"

namespace fieldbake {
namespace {

using Json = nlohmann::json;

Json parse(const JsonFile& file) {
  try {
    const std::string text = decode_text(file.bytes);
    check_json_nesting(text);
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw bad_input(file.location, fmt::format("not JSON: {}", cause.substr(cause.find("] ") + 2, 200)));
  } catch (const Error& error) {
    throw error.at(file.location);
  }
}

std::string describe(const Json& value) {
  if (value.is_array()) return fmt::format("a list of {}", value.size());
  if (value.is_object()) return "an object";
  const std::string text = value.dump(-1, ' ', true);
  return text.size() > 60 ? text.substr(0, 60) + "..." : text;
}

class Walk {
 public:
  explicit Walk(const CompareLimits& limits) : abs_(limits.abs.value_or(0)), rel_(limits.rel.value_or(0)) {}

  /// Returns the first difference that is not between two numbers; empty if there is none.
  std::string compare(const Json& golden, const Json& actual, const std::string& path) {
    if (golden.is_number() && actual.is_number()) {
      add_numbers(golden, actual, path);
      return {};
    }
    if (golden.is_object() && actual.is_object()) {
      for (const auto& member : actual.items()) {
        if (!golden.contains(member.key()))
          return fmt::format("'{}/{}' is not in the golden", path, member.key());
      }
    } else if (golden.is_array() && actual.is_array() ? golden.size() != actual.size() : golden != actual) {
      return fmt::format("'{}' is {}, but the golden has {}", path, describe(actual), describe(golden));
    }
    if (!golden.is_structured()) return {};
    size_t index = 0;
    for (const auto& member : golden.items()) {
      const std::string inner = path + "/" + member.key();
      if (golden.is_object() && !actual.contains(member.key())) return fmt::format("'{}' is missing", inner);
      std::string found =
          compare(member.value(), golden.is_array() ? actual[index++] : actual[member.key()], inner);
      if (!found.empty()) return found;
    }
    return {};
  }

  Measures measures() const {
    Measures all = measures_;
    if (all.total > 0) all.rmse = std::sqrt(squares_ / double(all.total));
    return all;
  }

 private:
  void add_numbers(const Json& golden, const Json& actual, const std::string& path) {
    // A long double holds any 64-bit integer exactly.
    const double error = double(std::abs(actual.get<long double>() - golden.get<long double>()));
    ++measures_.total;
    squares_ += error * error;
    if (error > abs_ + rel_ * std::abs(golden.get<double>())) ++measures_.failing;
    if (error <= measures_.max_abs) return;
    measures_.max_abs = error;
    measures_.worst = {{}, path, golden.get<double>(), actual.get<double>()};
  }

  double abs_, rel_;
  double squares_ = 0;
  Measures measures_;
};

}  // namespace

void compare_json(const JsonFile& golden, const JsonFile& actual, const CompareLimits& limits,
                  Comparison& result) {
  const Json expected = parse(golden), got = parse(actual);
  Walk walk(limits);
  result.reason = walk.compare(expected, got, "");
  if (!result.ok()) return;
  result.measures = walk.measures();
  result.reason = find_fault(*result.measures, limits, "numbers");
}

}  // namespace fieldbake
