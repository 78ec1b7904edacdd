#include "scene/reference.h"

#include <fmt/core.h>

#include <list>

#include "core/text.h"
#include "scene/snapshot.h"
#include "schema/wording.h"

namespace fieldbake {
namespace {

constexpr double kWidestShown = 1e9;  // wider limits only guard against overflow
constexpr size_t kFewestShared = 3;   // a shorter run of rows is easier to read again than to look up

struct Row {
  std::string key, value, initial, help;

  bool operator==(const Row&) const = default;
};

struct Section {
  std::string title;
  int level = 2;
  std::vector<Row> rows;
  std::string identity;  ///< the same for every use of one struct
};

std::string in_code(std::string_view word) { return fmt::format("`{}`", word); }

/// With the anchor that GitHub gives a heading.
std::string link(std::string_view text, std::string_view title) {
  std::string anchor = lowercase(title);
  std::ranges::replace(anchor, ' ', '-');
  std::erase_if(anchor, [](char c) { return (c < 'a' || c > 'z') && c != '-' && c != '_'; });
  return fmt::format("[{}](#{})", text, anchor);
}

std::string kind_title(std::string_view path, const Key& key, std::string_view word) {
  return fmt::format("`{}` with `{}: {}`", path, key.name, word);
}

class Outliner {
 public:
  /// Returns the title of the section that has the group's keys.
  std::string add_group(const slot::Group& group, const std::string& path) {
    Keys keys;
    group.describe(keys);
    std::string identity;
    for (const Key& key : keys.all()) identity.append(key.name).append(key.help);
    const auto known = std::ranges::find(sections, identity, &Section::identity);
    if (known != sections.end()) return known->title;

    std::string title = path.empty() ? "Top level" : in_code(path);
    // Two types may each have a key of one name, with other settings under it.
    if (std::ranges::count(sections, title, &Section::title) > 0) title += " with " + kind_;
    Section& section = sections.emplace_back(Section{title, depth_ > 1 ? 3 : 2, {}, identity});
    ++depth_;
    add_rows(section, keys, path);
    for (const Key& key : keys.all()) {
      const auto* kind = std::get_if<slot::Kind>(&key.slot.type);
      for (size_t i = 0; kind && i < kind->words.size(); ++i) {
        Keys own;
        kind->choose(i, own);
        kind_ = fmt::format("`{}: {}`", key.name, kind->words[i]);
        add_rows(sections.emplace_back(Section{kind_title(path, key, kind->words[i]), 3}), own, path);
      }
    }
    --depth_;
    return section.title;
  }

  std::list<Section> sections;

 private:
  void add_rows(Section& section, const Keys& keys, const std::string& path) {
    for (const Key& key : keys.all()) {
      const std::string initial = key.is_required ? "**required**" : default_in_words(key);
      section.rows.push_back({in_code(key.name), value_in_words(key.slot, key, path, std::string(key.name)),
                              initial, std::string(key.help)});
    }
  }

  /// The slot is at `place` within the mapping at `path`.
  std::string value_in_words(const Slot& slot, const Key& key, const std::string& path,
                             const std::string& place) {
    using Words = std::string;
    const auto inner = [&](const Slot& part, const char* step = "") {
      return value_in_words(part, key, path, place + step);
    };
    const auto numbers = [&](const NumberForm& form) {
      const Words limits = limits_in_words(key.limits, kWidestShown);
      return form_in_words(key.narrow(form)) + (limits.empty() ? "" : " (" + limits + ")");
    };
    const auto each = [](const auto& items, const auto& in_words, const char* separator) {
      std::vector<Words> all(items.size());
      std::ranges::transform(items, all.begin(), in_words);
      return join(all, separator);
    };
    return match(
        slot.type, [](const slot::Directive&) -> Words { return "see above"; },
        [](const slot::Flag&) -> Words { return "true or false"; },
        [&](const slot::Numbers& type) { return numbers(type.form); },
        [&](const slot::Animated&) { return numbers(slot::Animated::kForm); },
        [](const slot::Text&) -> Words { return "text"; },
        [](const slot::Word& word) -> Words {
          return match(
              word.name, [](Name*) { return "text"; }, [](BakeRef*) { return "[ref](#refs)"; },
              [](ObjectName*) { return "object's name"; }, [](MaterialName*) { return "material's name"; });
        },
        [](const slot::Path&) -> Words { return "path"; },
        [&](const slot::Choice& choice) { return each(choice.words, in_code, ", "); },
        [&](const slot::Kind& kind) {
          return each(
              kind.words, [&](const Words& word) { return link(in_code(word), kind_title(path, key, word)); },
              ", ");
        },
        [&](const slot::Group& group) {
          return link("settings", add_group(group, path.empty() ? place : path + "." + place));
        },
        [&](const slot::List& list) { return "list of " + inner(list.append(), "[]"); },
        [&](const slot::ByName& table) { return "{name: " + inner(table.insert({}), ".NAME") + "}"; },
        [&](const slot::ByNumber& ramp) { return "{number: " + inner(ramp.insert(0)) + "}"; },
        [&](const slot::Optional& optional) { return inner(optional.emplace()); },
        [&](const slot::Either& either) {
          return each(
              either.alternatives, [&](const auto& make) { return inner(make()); }, "; or ");
        });
  }

  int depth_ = 0;
  std::string kind_;  ///< the last that was begun
};

std::string table_line(std::initializer_list<std::string_view> cells) {
  std::string line = "|";
  for (const std::string_view cell : cells) {
    line += ' ';
    for (const char c : cell) line += c == '|' ? "\\|" : std::string(1, c);
    line += " |";
  }
  return line + "\n";
}

struct Repeat {
  const Section* first_shown = nullptr;
  size_t rows = 0;
};

/// The longest run of rows from `start` on that an earlier section has too.
Repeat find_repeat(const std::list<Section>& sections, const Section& section, size_t start) {
  Repeat longest;
  const auto first = section.rows.begin() + ptrdiff_t(start);
  for (const Section& earlier : sections) {
    if (&earlier == &section) break;
    const auto same = std::ranges::find(earlier.rows, *first);
    const size_t rows = std::mismatch(first, section.rows.end(), same, earlier.rows.end()).first - first;
    if (rows > longest.rows) longest = {&earlier, rows};
  }
  return longest;
}

std::string markdown_of(const Section& section, const std::list<Section>& sections) {
  std::string text = fmt::format("{} {}\n\n", std::string(section.level, '#'), section.title);
  text += "| key | value | default | meaning |\n|---|---|---|---|\n";
  for (size_t i = 0; i < section.rows.size();) {
    const Repeat repeat = find_repeat(sections, section, i);
    if (repeat.rows < kFewestShared) {
      const Row& row = section.rows[i++];
      text += table_line({row.key, row.value, row.initial, row.help});
      continue;
    }
    std::vector<std::string> keys(repeat.rows);
    for (std::string& key : keys) key = section.rows[i++].key;
    const std::string& title = repeat.first_shown->title;
    text += table_line({join(keys), "", "", "As in " + link(title, title) + "."});
  }
  return text + "\n";
}

std::string table_of_passes() {
  std::string text = "## Channels of the passes\n\n| pass | EXR channels | taken from |\n|---|---|---|\n";
  for (size_t i = 0; i < words(Pass{}).size(); ++i) {
    text += table_line({in_code(words(Pass{})[i]), join(channels_of(Pass(i))),
                        is_filtered(Pass(i)) ? "all samples" : "the centre ray"});
  }
  return text;
}

}  // namespace

std::string scene_reference() {
  SceneSnapshot scene;
  Outliner outliner;
  outliner.add_group(std::get<slot::Group>(slot_for(scene).type), "");
  std::string text;
  for (const Section& section : outliner.sections) text += markdown_of(section, outliner.sections);
  return text + table_of_passes();
}

}  // namespace fieldbake
