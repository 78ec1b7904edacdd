// A schema keyword applies only to values of its own type, so one schema with a list of types covers all the
// ways to write a value. Editors explain that better than they do a list of alternatives.
#include "scene/json_schema.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/black_body.h"
#include "core/text.h"
#include "scene/snapshot.h"
#include "schema/wording.h"

namespace fieldbake {
namespace {

using Schema = nlohmann::ordered_json;

// Patterns for texts. Any value may be, or hold, a variable.
const std::string kVariable = R"(\$)";
const std::string kNumber = R"(^ *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)? *$)";
const std::string kHexColor = "^#([0-9a-fA-F]{3}){1,2}$";

/// A pattern for the words in any letter case, for which JSON Schema has no flag.
std::string in_any_case(const std::vector<std::string>& words) {
  std::string pattern;
  for (const char c : join(words, "|")) {
    pattern += c >= 'a' && c <= 'z' ? fmt::format("[{}{}]", c, char(c - 'a' + 'A')) : std::string(1, c);
  }
  return "^(" + pattern + ")$";
}

Schema text_like(const std::string& pattern) { return {{"type", "string"}, {"pattern", pattern}}; }

/// The `enum` is what editors offer.
Schema one_of_words(const Schema& offered, const std::vector<std::string>& words) {
  return {{"anyOf", {{{"enum", offered}}, text_like(in_any_case(words) + "|" + kVariable)}}};
}

Schema any_mapping() { return {{"type", {"object", "null", "string"}}, {"pattern", kVariable}}; }

Schema reference_to(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

Schema names_of(const Schema& properties) {
  Schema names = Schema::array();
  for (const auto& property : properties.items()) names.push_back(property.key());
  return names;
}

class SchemaWriter {
 public:
  Schema write(const Slot& slot, const Key& key) {
    return std::visit([&](const auto& type) { return schema_of(type, key); }, slot.type);
  }

  Schema group(const slot::Group& slot) {
    Keys keys;
    slot.describe(keys);
    Schema schema = any_mapping();
    schema["properties"]["<<"] = {{"description", "Merges the keys of an anchored mapping into this one."}};
    add_keys(schema, keys);
    const Schema common = names_of(schema["properties"]);
    Schema all = schema["properties"];
    for (const Key& key : keys.all()) {
      const auto* kind = std::get_if<slot::Kind>(&key.slot.type);
      if (!kind) continue;
      for (size_t i = 0; i < kind->words.size(); ++i) all.update(add_kind(schema, key, i, common));
      // Without its kind, a mapping may be amending one in an included file.
      schema.erase("if");
      schema.erase("else");
    }
    if (schema.contains("allOf")) {
      schema["propertyNames"]["enum"] = names_of(all);
    } else {
      schema["additionalProperties"] = false;
    }
    return schema;
  }

  Schema definitions = Schema::object();

 private:
  void add_keys(Schema& schema, const Keys& keys) {
    for (const Key& key : keys.all()) {
      const std::string initial = default_in_words(key);
      Schema property{
          {"description", std::string(key.help) + (initial.empty() ? "" : " Default: " + initial + ".")}};
      property.update(write(key.slot, key));
      schema["properties"][std::string(key.name)] = property;
      if (!key.is_required) continue;
      schema["if"]["required"] = {"<<"};
      schema["else"]["required"].push_back(key.name);
    }
  }

  /// Adds the keys that come with the kind's word number `i`, and returns them.
  Schema add_kind(Schema& schema, const Key& key, size_t i, Schema allowed) {
    const auto& kind = std::get<slot::Kind>(key.slot.type);
    const std::string name(key.name);
    Keys keys;
    kind.choose(i, keys);
    Schema own{{"properties", Schema::object()}};
    add_keys(own, keys);
    Schema properties = own["properties"];
    if (i == kind.initial && !key.is_required) {
      schema["allOf"].push_back({{"if", {{"required", {name}}}}, {"else", {{"properties", properties}}}});
    }
    for (const Key& added : keys.all()) allowed.push_back(added.name);
    own["propertyNames"]["enum"] = allowed;
    const Schema is_chosen{{"required", {name}},
                           {"properties", {{name, text_like(in_any_case({kind.words[i]}))}}}};
    schema["allOf"].push_back({{"if", is_chosen}, {"then", own}});
    return properties;
  }

  /// Refers to the one copy of `schema`, which is named after the first key to use it.
  Schema shared(std::string_view stem, const Schema& schema) {
    for (const auto& known : definitions.items()) {
      if (known.value() == schema) return reference_to(known.key());
    }
    std::string name(stem);
    for (int n = 2; definitions.contains(name); ++n) name = fmt::format("{}_{}", stem, n);
    definitions[name] = schema;
    return reference_to(name);
  }

  Schema numbers(const NumberForm& form, const Limits& limits) {
    std::string name(trim(form_in_words(form) + " " + limits_in_words(limits, Limits::kWidest)));
    std::erase(name, '+');
    std::ranges::replace(name, ' ', '_');
    if (definitions.contains(name)) return reference_to(name);

    Schema schema{{"type", {"string"}}, {"pattern", kVariable}};
    if (form.fewest == 1 || form.spreads) {
      schema["type"].push_back(form.whole ? "integer" : "number");
      schema["pattern"] = kNumber + "|" + (form.color ? kHexColor + "|" : "") + kVariable;
      if (limits.low > -Limits::kWidest)
        schema[limits.open_low ? "exclusiveMinimum" : "minimum"] = limits.low;
      if (limits.high < Limits::kWidest)
        schema[limits.open_high ? "exclusiveMaximum" : "maximum"] = limits.high;
    }
    if (form.most > 1) {
      schema["type"].push_back("array");
      schema["items"] = numbers({.whole = form.whole}, limits);
      schema["minItems"] = form.fewest;
      schema["maxItems"] = form.most;
    }
    if (!form.whole) {
      schema["type"].push_back("object");
      schema[form.color ? "anyOf" : "allOf"] = Schema::array({keyed_by_time()});
      if (form.color) schema["anyOf"].push_back(temperature());
      schema["properties"]["keys"] = by_number(reference_to(name));
    }
    definitions[name] = schema;
    return reference_to(name);
  }

  Schema keyed_by_time() {
    Track track;
    Keys keys;
    keys.add_slot("keys", {}, "Values by time in seconds, as in {0: a, 2.5: b}.").required();
    keys.add("ease", track.ease, "How the value goes from one key to the next.");
    keys.add("repeat", track.repeat, "Starts again after the last key.");
    Schema schema{{"properties", {{"<<", true}}}, {"additionalProperties", false}};
    add_keys(schema, keys);
    return shared("keyed_by_time", schema);
  }

  Schema temperature() {
    double kelvin = 0;
    Keys keys;
    keys.add("kelvin", kelvin, "The colour of a black body, of luminance 1.")
        .required()
        .within(kCoolestKelvin, kHottestKelvin);
    Schema schema{{"properties", {{"<<", true}}}, {"additionalProperties", false}};
    add_keys(schema, keys);
    return shared("temperature", schema);
  }

  static Schema by_name(const Schema& value) {
    Schema schema = any_mapping();
    schema["properties"]["<<"] = true;
    schema["additionalProperties"] = value;
    return schema;
  }

  static Schema by_number(const Schema& value) {
    Schema schema = by_name(value);
    schema["type"] = {"object", "string"};
    schema["minProperties"] = 1;
    schema["propertyNames"]["pattern"] = kNumber + "|^<<$";
    return schema;
  }

  Schema schema_of(const slot::Directive&, const Key&) { return Schema::object(); }
  Schema schema_of(const slot::Flag&, const Key&) {
    return shared("flag", one_of_words({true, false}, {"true", "false", "yes", "no", "on", "off"}));
  }
  Schema schema_of(const slot::Numbers& slot, const Key& key) {
    return numbers(key.narrow(slot.form), key.limits);
  }
  Schema schema_of(const slot::Animated&, const Key& key) {
    return numbers(key.narrow(slot::Animated::kForm), key.limits);
  }
  Schema schema_of(const slot::Text&, const Key&) { return any_text(); }
  Schema schema_of(const slot::Word&, const Key&) { return any_text(); }
  Schema schema_of(const slot::Path&, const Key&) { return any_text(); }
  Schema schema_of(const slot::Choice& slot, const Key& key) {
    return shared(key.name, one_of_words(slot.words, slot.words));
  }
  Schema schema_of(const slot::Kind& slot, const Key&) { return one_of_words(slot.words, slot.words); }
  Schema schema_of(const slot::Group& slot, const Key& key) { return shared(key.name, group(slot)); }
  Schema schema_of(const slot::ByName& slot, const Key& key) { return by_name(write(slot.insert({}), key)); }
  Schema schema_of(const slot::ByNumber& slot, const Key& key) {
    return by_number(write(slot.insert(0), key));
  }
  Schema schema_of(const slot::Optional& slot, const Key& key) { return write(slot.emplace(), key); }

  /// A list of one may leave out its brackets.
  Schema schema_of(const slot::List& slot, const Key& key) {
    const Schema item = write(slot.append(), key);
    return {{"if", {{"type", "array"}}}, {"then", {{"items", item}}}, {"else", item}};
  }

  Schema schema_of(const slot::Either& slot, const Key& key) {
    Schema schema;
    for (const auto& alternative : slot.alternatives) schema["anyOf"].push_back(write(alternative(), key));
    return schema;
  }

  /// YAML takes some names for numbers or flags.
  Schema any_text() { return shared("text", {{"type", {"string", "number", "boolean"}}, {"minLength", 1}}); }
};

}  // namespace

std::string scene_schema() {
  SceneSnapshot scene;
  SchemaWriter writer;
  Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "fieldbake scene"}};
  schema.update(writer.group(std::get<slot::Group>(slot_for(scene).type)));
  schema["definitions"] = writer.definitions;
  return schema.dump(2) + "\n";
}

}  // namespace fieldbake
