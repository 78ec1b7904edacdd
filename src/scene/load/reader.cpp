#include "scene/load/reader.h"

#include <fmt/core.h>

#include <set>

#include "core/black_body.h"
#include "core/text.h"
#include "scene/frames.h"
#include "scene/load/assemble.h"
#include "scene/load/key_check.h"
#include "scene/load/scalars.h"

namespace fieldbake {
namespace {

/// Nothing at all counts as an empty one, and so does the `[]` that some programs write for that.
bool is_mapping(const Node& node) {
  return node.kind == Node::kMapping || node.kind == Node::kEmpty ||
         (node.kind == Node::kList && node.items.empty());
}

bool is_animated(const Node& node) {
  return node.find("keys") || node.find("ease") || (node.find("key") && node.members.size() == 1);
}

bool is_temperature(const Node& node, const NumberForm& form) {
  return form.color && node.find("kelvin") && node.members.size() == 1;
}

/// Whether the node has the shape that the slot takes, right or wrong in its details.
bool suits(const Node& node, const Slot& slot) {
  const bool scalar = node.kind == Node::kScalar, mapping = node.kind == Node::kMapping;
  return match(
      slot.type, [&](const slot::Flag&) { return parse_flag(node.text).has_value(); },
      [&](const slot::Numbers& numbers) {
        if (scalar) return numbers.form.color || parse_number(trim(node.text)).has_value();
        return !mapping || is_animated(node) || is_temperature(node, numbers.form);
      },
      [&](const slot::Animated&) { return !mapping || is_animated(node); },
      [&](const slot::List&) { return node.kind == Node::kList; },
      [&](const slot::Group&) { return mapping; }, [&](const slot::ByName&) { return mapping; },
      [&](const slot::ByNumber&) { return mapping; }, [&](const auto&) { return scalar; });
}

class MappingReview final : public Review {
 public:
  MappingReview(const Node& mapping, std::vector<Diagnostic>& errors) : mapping_(mapping), errors_(errors) {}

  bool has(std::string_view key) const override { return mapping_.find(key) != nullptr; }
  void reject(std::string_view key, std::string message) override {
    errors_.push_back({has(key) ? mapping_.find(key)->location : mapping_.location, std::move(message)});
  }

 private:
  const Node& mapping_;
  std::vector<Diagnostic>& errors_;
};

class Reader {
 public:
  Reader(double time, SequenceFrame frame, bool is_whole, const TrackCache& known)
      : time_(time), frame_(frame), is_whole_(is_whole), known_tracks_(known) {}

  /// Reads `node` into `slot`, which is `key`'s own or lies within it. False if anything there was wrong.
  bool read(const Node& node, const Slot& slot, const Key& key) {
    provenance_->is_animated |= node.uses_frame;
    const bool is_sound =
        attempt(node, [&] { std::visit([&](const auto& type) { read_into(type, node, key); }, slot.type); });
    const auto* group = std::get_if<slot::Group>(&slot.type);
    if (!is_sound && group && group->provenance) group->provenance->is_broken = true;
    return is_sound;
  }

  std::vector<Diagnostic> errors;
  TrackCache new_tracks;

 private:
  /// Records what `action` throws, and goes on.
  bool attempt(const Node& node, FunctionRef<void()> action) {
    const size_t before = faults_;
    try {
      if (node.kind == Node::kBroken || errors.size() >= kMostErrors) {
        ++faults_;
      } else {
        action();
      }
    } catch (const Error& error) {
      for (const Diagnostic& diagnostic : error.diagnostics()) report(diagnostic);
    }
    return faults_ == before;
  }

  void report(const Diagnostic& diagnostic) {
    errors.push_back(diagnostic);
    ++faults_;
  }

  template <class Value>
  void hash(const Value& value) {
    provenance_->digest = provenance_->digest.then(value);
  }
  void hash(const Tuple& tuple) {
    for (int i = 0; i < tuple.count; ++i) hash(tuple[i]);
  }

  // Numbers

  /// One value, at this reader's time if it or any of its numbers is animated.
  Tuple read_tuple(const Node& node, const NumberForm& form, const Key& key) {
    if (node.kind == Node::kMapping && is_animated(node)) {
      if (form.whole)
        throw bad_input(node.location, fmt::format("'{}' is a count and cannot be keyed", key.name));
      const TrackCache::EntryPtr entry = read_track(node, form, key);
      return entry ? entry->track.at(time_) : Tuple{};
    }
    if (node.kind == Node::kList) {
      check_count(node, key.name, form);
      Tuple tuple;
      for (const NodePtr& item : node.items) {
        attempt(*item, [&] { tuple.values[tuple.count] = read_tuple(*item, {.whole = form.whole}, key)[0]; });
        ++tuple.count;
      }
      return tuple;
    }
    if (is_temperature(node, form)) return {read_temperature(*node.find("kelvin"), key), 3};
    if (form.color && node.text.starts_with('#')) return {read_hex_color(node, key.name), 3};
    if (!parse_number(trim(node.text)) || (form.fewest > 1 && !form.spreads)) {
      throw mismatch(node, key.name, describe(form));
    }
    const double number = read_number(node, key.name, form.whole, key.limits);
    if (!form.spreads) return {{number}, 1};
    return {{number, form.most > 1 ? number : 0, form.most > 2 ? number : 0}, form.most};
  }

  /// Where a colour may not exceed 1, as an albedo may not, it is dimmed to fit.
  Color read_temperature(const Node& node, const Key& key) {
    const Key kelvin{.name = "kelvin", .limits = {kCoolestKelvin, kHottestKelvin}};
    const Color color = black_body(std::max(read_tuple(node, {}, kelvin)[0], kCoolestKelvin));
    return color / std::max(largest(color) / key.limits.high, 1.0);
  }

  /// Null if it has errors.
  TrackCache::EntryPtr read_track(const Node& node, const NumberForm& form, const Key& key) {
    provenance_->is_animated = true;
    if (TrackCache::EntryPtr known = known_tracks_.find(node, form)) return known;
    Track track;
    Ramp<Tuple> points;
    const auto insert = [&](double time) {
      return Slot{slot::Numbers{form, {}, [&points, time](const Tuple& value) { points[time] = value; }}};
    };
    const auto describe_track = [&](Keys& keys) {
      keys.add_slot("keys", {slot::ByNumber{insert}}, "").required().limits = key.limits;
      keys.add("ease", track.ease, "");
      keys.add("repeat", track.repeat, "");
    };
    // Only the value at this time matters to what is made, so the keys are hashed aside.
    Provenance aside;
    Provenance* const outer = std::exchange(provenance_, &aside);
    const bool sound = read(node, {slot::Group{describe_track}}, key);
    provenance_ = outer;
    if (!sound || points.empty()) return nullptr;
    for (const auto& [time, value] : points) {
      if (value.count != points.begin()->second.count) {
        throw bad_input(node.location, fmt::format("every key of '{}' needs as many numbers", key.name));
      }
    }
    track.may_overshoot = points.begin()->second.count > 1 && !form.spreads;  // sizes and colours spread
    track.keys = std::make_shared<const Ramp<Tuple>>(std::move(points));
    auto entry = std::make_shared<const TrackCache::Entry>(std::move(track));
    if (!aside.is_animated)
      new_tracks.add(node, form, entry);  // keyframes that are animated themselves change
    return entry;
  }

  void read_into(const slot::Numbers& slot, const Node& node, const Key& key) {
    Tuple tuple;
    if (attempt(node, [&] { tuple = read_tuple(node, key.narrow(slot.form), key); })) slot.set(tuple);
    hash(tuple);
  }

  void read_into(const slot::Animated& slot, const Node& node, const Key& key) {
    const NumberForm form = key.narrow(slot::Animated::kForm);
    for (const NodePtr& item : node.items) {
      if (is_animated(*item)) throw bad_input(item->location, fmt::format("key '{}' as a whole", key.name));
    }
    const TrackCache::EntryPtr entry =
        is_animated(node)
            ? read_track(node, form, key)
            : std::make_shared<const TrackCache::Entry>(Track::constant(read_tuple(node, form, key)));
    if (!entry) return;
    *slot.track = entry->track;
    hash(entry->digest);
  }

  // Words

  void read_into(const slot::Directive&, const Node&, const Key&) {}

  void read_into(const slot::Flag& slot, const Node& node, const Key& key) {
    hash(*slot.value = read_flag(node, key.name));
  }

  void read_into(const slot::Text& slot, const Node& node, const Key& key) {
    hash(*slot.value = read_text(node, key.name, "one piece of text"));
  }

  void read_into(const slot::Word& slot, const Node& node, const Key& key) {
    const Name name{read_text(node, key.name, "a name"), node.location};
    hash(name.text);
    match(
        slot.name, [&](Name* plain) { *plain = name; },
        [&](BakeRef* ref) { provenance_->refs.push_back(*ref = {name}); },
        [&](ObjectName* object) { provenance_->objects.push_back(*object = {name}); },
        [&](MaterialName* material) { provenance_->materials.push_back(*material = {name}); });
  }

  void read_into(const slot::Path& slot, const Node& node, const Key& key) {
    const std::string written = read_text(node, key.name, "a file's path");
    const std::string numbered = with_frame_number(written, frame_.number);
    *slot.value = {resolve_path(written, node.location), node.location, node.uses_frame};
    if (numbered != written && !frame_.files.exists(slot.value->path))
      *slot.value = {resolve_path(numbered, node.location), node.location, true};
    provenance_->is_animated |= slot.value->is_sequence;
    provenance_->files.push_back(*slot.value);
    hash(extension_of(slot.value->path));
  }

  void read_into(const slot::Choice& slot, const Node& node, const Key& key) {
    const size_t chosen = read_choice(node, key.name, slot.words);
    slot.set(chosen);
    hash(chosen);
  }

  void read_into(const slot::Kind& slot, const Node& node, const Key& key) {
    const size_t chosen = read_choice(node, key.name, slot.words);
    slot.choose(chosen, *keys_);
    hash(chosen);
  }

  // Collections

  void read_into(const slot::Optional& slot, const Node& node, const Key& key) {
    read(node, slot.emplace(), key);
  }

  void read_into(const slot::Either& slot, const Node& node, const Key& key) {
    const auto chosen =
        std::ranges::find_if(slot.alternatives, [&](const auto& make) { return suits(node, make()); });
    read(node, chosen == slot.alternatives.end() ? slot.alternatives.front()() : (*chosen)(), key);
  }

  void read_into(const slot::List& slot, const Node& node, const Key& key) {
    if (node.kind == Node::kEmpty) throw mismatch(node, key.name, "a list");
    slot.clear();
    // A list of one may leave out its brackets.
    hash(std::max<size_t>(node.items.size(), node.kind == Node::kList ? 0 : 1));
    if (node.kind != Node::kList) read(node, slot.append(), key);
    for (const NodePtr& item : node.items) read(*item, slot.append(), key);
  }

  void read_into(const slot::ByName& slot, const Node& node, const Key& key) {
    if (!is_mapping(node))
      throw mismatch(node, key.name, "names, each with its settings, as in {first: {...}}");
    hash(node.members.size());
    for (const Member& member : node.members) {
      hash(member.key.text);
      const Key entry{.name = member.key.text, .limits = key.limits, .fewest = key.fewest, .most = key.most};
      read(*member.value, slot.insert(member.key), entry);
    }
  }

  void read_into(const slot::ByNumber& slot, const Node& node, const Key& key) {
    if (node.members.empty()) throw mismatch(node, key.name, "at least one point, as in {0: a, 1: b}");
    std::set<std::pair<double, const Source*>> seen;  // another file may override a point in another spelling
    for (const Member& member : node.members) {
      attempt(node, [&] {
        const Node written{.kind = Node::kScalar, .location = member.key.location, .text = member.key.text};
        if (!parse_number(trim(written.text))) throw mismatch(written, key.name, "numbers as its keys");
        const double number = read_number(written, key.name, false, {});
        if (!seen.emplace(number, written.location.source.get()).second) {
          throw bad_input(written.location, fmt::format("repeated key '{}'", written.text));
        }
        hash(number);
        read(*member.value, slot.insert(number), key);
      });
    }
  }

  void read_into(const slot::Group& slot, const Node& node, const Key& key) {
    Provenance* const outer = provenance_;
    if (slot.provenance) (provenance_ = slot.provenance)->location = node.location;
    attempt(node, [&] { read_group(slot, node, key.name); });  // so that no error skips what follows
    provenance_ = outer;
    if (slot.provenance) outer->include(*slot.provenance);
  }

  void read_group(const slot::Group& slot, const Node& node, std::string_view name) {
    const size_t before = faults_;
    Keys keys;
    slot.describe(keys);
    if (!is_mapping(node)) {
      throw mismatch(node, name, fmt::format("settings, as in {{{}: ...}}", keys.all().front().name));
    }
    bool kind_is_known = true;
    for (size_t i = 0; i < keys.all().size(); ++i) {  // a kind adds keys as it is read
      const Key& key = keys.all()[i];
      const auto* kind = std::get_if<slot::Kind>(&key.slot.type);
      keys_ = &keys;
      if (const NodePtr value = node.find(key.name)) {
        hash(key.name);
        if (!read(*value, key.slot, key) && kind) kind_is_known = false;
      } else if (kind && key.is_required) {
        kind_is_known = false;
      } else if (kind) {
        kind->choose(kind->initial, keys);
      }
    }
    hash(node.members.size());

    const std::vector<Diagnostic> unknown = unknown_keys(node, keys, kind_is_known);
    for (const Diagnostic& diagnostic : unknown) report(diagnostic);
    if (!is_whole_) return;
    for (const Diagnostic& diagnostic : missing_keys(node, name, keys, unknown)) report(diagnostic);
    if (faults_ > before) return;

    std::vector<Diagnostic> complaints;
    MappingReview review(node, complaints);
    for (const Keys::Rule& rule : keys.rules()) rule(review);
    for (const Diagnostic& complaint : complaints) report(complaint);
  }

  double time_;
  SequenceFrame frame_;
  bool is_whole_;
  const TrackCache& known_tracks_;
  Provenance outermost_;
  Provenance* provenance_ = &outermost_;  ///< of the innermost settings that have one
  Keys* keys_ = nullptr;                  ///< of the mapping being read
  size_t faults_ = 0;
};

}  // namespace

std::vector<Diagnostic> read_start(const Node& root, const Slot& slot, bool is_whole, SequenceFrame frame,
                                   TrackCache& tracks) {
  const TrackCache none;  // an alias is checked against the limits of each key that uses it
  Reader reader(0, frame, is_whole, none);
  reader.read(root, slot, {.name = "the scene"});
  tracks = std::move(reader.new_tracks);
  return std::move(reader.errors);
}

std::vector<Diagnostic> read_settings(const Node& root, const Slot& slot, double time, SequenceFrame frame,
                                      const TrackCache& tracks) {
  Reader reader(time, frame, true, tracks);
  reader.read(root, slot, {.name = "the scene"});
  return std::move(reader.errors);
}

}  // namespace fieldbake
