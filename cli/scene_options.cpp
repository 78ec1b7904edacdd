#include "scene_options.h"

#include <fmt/core.h>

#include <cstdlib>
#include <set>

#include "core/file.h"
#include "core/grid.h"
#include "core/text.h"
#include "pipeline/machine.h"
#include "scene/load/tree.h"
#include "values.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostScenes = 1'000'000;

std::vector<fs::path> scenes_at(const fs::path& path, const FileListener& is_reading) {
  std::error_code error;
  if (is_reading) is_reading(path);
  if (!fs::is_directory(path, error)) return {path};
  std::vector<fs::path> scenes = scenes_in_folder(path);
  if (scenes.empty())
    throw bad_input(SourceLocation::of_file(path), "this folder holds no .yaml or .yml scene");
  return scenes;
}

std::string read_list(const fs::path& list) {
  if (list != "-") return read_file(list, kMostSceneBytes);
  static const std::string kStandardInput = read_file(list, kMostSceneBytes);  // --watch asks again
  return kStandardInput;
}

/// A scene or folder on each line, relative to the list; failing that, to the current folder, as `find`
/// lists.
std::vector<fs::path> scenes_listed_in(const fs::path& list, const FileListener& is_reading) {
  if (is_reading) is_reading(list);
  const std::string text = decode_text(read_list(list));
  if (text.size() > kMostSceneBytes)
    throw bad_input(SourceLocation::of_file(list), "this list is over the limit of 64 MB");
  std::vector<fs::path> scenes;
  std::error_code error;
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    if (line.size() > 2 && line.starts_with('"') && line.ends_with('"'))
      line = line.substr(1, line.size() - 2);
    std::string name(line);
    std::ranges::replace(name, '\\', '/');
    fs::path path = list.parent_path() / name;
    if (!fs::exists(path, error) && fs::exists(name, error)) path = name;
    if (name.empty() || (name.starts_with('#') && !fs::exists(path, error))) continue;
    for (fs::path& scene : scenes_at(path, is_reading)) scenes.push_back(std::move(scene));
  }
  if (scenes.empty()) throw bad_input(SourceLocation::of_file(list), "this list names no scene");
  return scenes;
}

/// `1-20`, `a,b`, `[1,2],[3,4]`, or a mix.
std::vector<std::string> values_of_each(std::string_view text) {
  std::vector<std::string> parts(1), values;
  int depth = 0;
  for (const char c : text) {
    depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
    if (c == ',' && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  for (const std::string& part : parts) {
    if (trim(part).empty()) throw bad_input(fmt::format("--each has an empty value in '{}'", text));
    const bool is_range = std::ranges::count(part, '-') == 1 && part.front() >= '0' && part.front() <= '9' &&
                          part.find_first_not_of("0123456789-x") == std::string::npos;
    if (!is_range) values.push_back(part);
    for (const int number : is_range ? parse_range(part) : std::vector<int>{})
      values.push_back(std::to_string(number));
  }
  return values;
}

std::vector<SceneRequest> for_each_value(const std::vector<SceneRequest>& requests, const std::string& each) {
  const size_t equals = each.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw bad_input(fmt::format("--each needs NAME=1-20 or NAME=a,b, but got '{}'", each));
  }
  const std::vector<std::string> values = values_of_each(each.substr(equals + 1));
  if (requests.size() * values.size() > kMostScenes)
    throw bad_input("--each is over the limit of a million scenes");
  std::vector<SceneRequest> varied;
  for (const SceneRequest& request : requests) {
    for (const std::string& value : values) {
      SceneRequest& copy = varied.emplace_back(request);
      copy.overrides.variables.push_back(each.substr(0, equals + 1) + value);
      copy.variant += (copy.variant.empty() ? "" : " ") + copy.overrides.variables.back();
    }
  }
  return varied;
}

Rect crop_option(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 4) throw bad_input(fmt::format("--crop needs X,Y,W,H, but got '{}'", text));
  const auto part = [&](int i) {
    return integer_option("--crop", parts[i], i < 2 ? 0 : 1, kLongestPictureSide);
  };
  return {part(0), part(1), part(2), part(3)};
}

Shard shard_option(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2) throw bad_input(fmt::format("--shard needs K/N, but got '{}'", text));
  const int count = integer_option("the N of --shard K/N", parts[1], 1, 1'000'000);
  return {integer_option("the K of --shard K/N", parts[0], 1, count) - 1, count};
}

std::optional<std::string> or_environment(const std::optional<std::string>& given, const char* name) {
  const char* value = given ? given->c_str() : std::getenv(name);
  return value && *value != 0 ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace

std::vector<fs::path> scenes_in_folder(const fs::path& folder) {
  std::error_code walking, ignored;
  std::vector<fs::path> scenes;
  for (fs::directory_iterator entry(folder, walking), end; entry != end; entry.increment(walking)) {
    const std::string extension = extension_of(entry->path());
    const bool hidden = entry->path().filename().string().starts_with('.');
    if ((extension == ".yaml" || extension == ".yml") && !hidden && !entry->is_directory(ignored))
      scenes.push_back(entry->path());
  }
  std::ranges::sort(scenes);
  return scenes;
}

std::vector<Option> SceneOptions::query_options() {
  return {
      {"-o,--output-dir", &output_folder_, "DIR", "The output folder, made if missing"},
      {"-D", &variables_, "NAME=VALUE", "Set a declared variable; VALUE is YAML"},
      {"--set", &settings_, "KEY=VALUE", "Set any key, such as render.samples=64"},
      {"--frames", &frames_, "RANGE", "Those frames: 1-48, 1-47x2 or 3,7"},
      {"--cache", &cache_, "DIR", "Keep bakes and tiles here (or FIELDBAKE_CACHE)"},
      {"--max-memory", &most_memory_, "SIZE", "Refuse work that needs more (default: what the machine has)"},
  };
}

std::vector<Option> SceneOptions::batch_options() {
  std::vector<Option> options = query_options();
  options.insert(
      options.end(),
      {
          {"--cache-size", &cache_size_, "SIZE",
           "Afterwards, trim the cache to this (or FIELDBAKE_CACHE_SIZE)"},
          {"--shard", &shard_, "K/N", "Compute every Nth tile from the Kth into the cache; write no output"},
          {"--each", &each_, "NAME=VALUES", "Run for each value of a variable: seed=1-20 or look=a,b"},
          {"--only", &only_, "GLOB", "Only the outputs whose path matches"},
          {"--crop", &crop_, "X,Y,W,H", "Only those pixels, equal to the whole frame's"},
          {"--depfile", &depfile_, "FILE", "Write the outputs and every file read, for Make and Ninja"},
          {"--keep-going", &keep_going_, "", "Go on to the other scenes after one fails"},
      });
  return options;
}

std::vector<SceneRequest> SceneOptions::requests(const std::vector<std::string>& operands,
                                                 const FileListener& is_reading) const {
  std::vector<SceneRequest> requests;
  for (const std::string& operand : operands) {
    try {
      for (fs::path& path : operand.starts_with('@') ? scenes_listed_in(operand.substr(1), is_reading)
                                                     : scenes_at(operand, is_reading)) {
        requests.push_back({std::move(path), {variables_, settings_}});
      }
    } catch (const Error& error) {
      requests.push_back({.path = operand, .error = error});
    }
  }
  for (const std::string& each : std::multiset(each_.begin(), each_.end()))
    requests = for_each_value(requests, each);
  return requests;
}

BatchOptions SceneOptions::batch(const std::vector<std::string>& operands) const {
  BatchOptions options{
      .output_folder = output_folder_.value_or(""),
      .only = only_,
      .cache = or_environment(cache_, "FIELDBAKE_CACHE"),
      .depfile = depfile_,
      .keep_going = keep_going_,
      .most_memory = most_memory_ ? bytes_option("--max-memory", *most_memory_) : usable_memory()};
  try {
    if (frames_) options.frames = parse_range(*frames_);
  } catch (const Error& error) {
    throw bad_input("--frames: " + error.diagnostics().front().message);
  }
  if (crop_) options.crop = crop_option(*crop_);
  if (shard_) options.shard = shard_option(*shard_);
  if (const auto size = or_environment(cache_size_, "FIELDBAKE_CACHE_SIZE")) {
    options.cache_bytes = bytes_option("--cache-size", *size);
  }
  if (!options.cache && (shard_ || cache_size_))
    throw bad_input(fmt::format("{} needs --cache", shard_ ? "--shard" : "--cache-size"));
  for (const std::string& operand : operands) {
    if (operand.starts_with('@') && operand != "@-") options.other_inputs.emplace_back(operand.substr(1));
  }
  return options;
}

}  // namespace fieldbake
