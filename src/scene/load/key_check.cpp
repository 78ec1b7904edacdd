#include "scene/load/key_check.h"

#include <fmt/core.h>

#include <map>

#include "core/text.h"

namespace fieldbake {
namespace {

/// For each key of any kind, the choices that have it, such as "'shape: sphere'".
std::map<std::string, std::vector<std::string>> keys_of_kinds(const Keys& keys) {
  std::map<std::string, std::vector<std::string>> owners;
  for (const Key& key : keys.all()) {
    const auto* kind = std::get_if<slot::Kind>(&key.slot.type);
    for (size_t i = 0; kind && i < kind->words.size(); ++i) {
      Keys own;
      kind->choose(i, own);
      for (const Key& added : own.all()) {
        owners[std::string(added.name)].push_back(fmt::format("'{}: {}'", key.name, kind->words[i]));
      }
    }
  }
  return owners;
}

std::string hint_for(const Name& unknown, const std::vector<std::string>& known) {
  if (unknown.text.find(':') != std::string::npos) return "; a colon needs a space after it";
  if (std::ranges::count(unknown.text, ')') > std::ranges::count(unknown.text, '(')) {
    return "; between braces a comma ends a value, so put the whole expression in quotes";
  }
  const std::string nearest = did_you_mean(unknown.text, known);
  return nearest.empty() ? "; the keys here are " + join(known) : nearest;
}

}  // namespace

std::vector<Diagnostic> unknown_keys(const Node& mapping, const Keys& keys, bool kind_is_known) {
  const auto is_known = [&](const Member& member) {
    return std::ranges::any_of(keys.all(), [&](const Key& key) { return key.name == member.key.text; });
  };
  if (std::ranges::all_of(mapping.members, is_known)) return {};

  std::vector<std::string> known;
  for (const Key& key : keys.all()) known.emplace_back(key.name);
  const auto owners = keys_of_kinds(keys);
  if (!kind_is_known) {
    for (const auto& entry : owners) known.push_back(entry.first);
  }

  std::vector<Diagnostic> errors;
  for (const Member& member : mapping.members) {
    if (std::ranges::count(known, member.key.text) > 0 || errors.size() >= kMostErrors) continue;
    const auto other = owners.find(member.key.text);
    const std::string hint = other == owners.end() ? hint_for(member.key, known)
                                                   : " here; it goes with " + join(other->second, " or ");
    errors.push_back({member.key.location, fmt::format("unknown key '{}'{}", member.key.text, hint)});
  }
  return errors;
}

std::vector<Diagnostic> missing_keys(const Node& mapping, std::string_view owner, const Keys& keys,
                                     const std::vector<Diagnostic>& unknown) {
  std::vector<Diagnostic> errors;
  for (const Key& key : keys.all()) {
    if (!key.is_required || mapping.find(key.name)) continue;
    const std::string suggestion = did_you_mean(key.name, {std::string(key.name)});
    const auto is_misspelt = [&](const Diagnostic& error) { return error.message.ends_with(suggestion); };
    if (std::ranges::any_of(unknown, is_misspelt)) continue;
    const auto* kind = std::get_if<slot::Kind>(&key.slot.type);
    errors.push_back({mapping.location, fmt::format("'{}' is missing its required key '{}'{}", owner,
                                                    key.name, kind ? ": one of " + join(kind->words) : "")});
  }
  return errors;
}

}  // namespace fieldbake
