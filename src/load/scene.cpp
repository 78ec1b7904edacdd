#include "load/scene.h"

#include <fmt/core.h>

#include <map>

#include "core/file_names.h"
#include "core/text.h"
#include "load/names.h"
#include "load/reader.h"
#include "load/scalars.h"
#include "load/variables.h"
#include "load/yaml.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMissing = "No such file or directory";

struct Assignment {
  std::vector<Name> path;
  NodePtr value;
};

/// Builds one tree from a scene's files and the command line.
class Assembler {
 public:
  Assembler(std::string stem, SceneFiles& files, std::vector<Diagnostic>& errors)
      : stem_(std::move(stem)), files_(files), errors_(errors) {}

  NodePtr assemble(const fs::path& path, const Overrides& overrides) {
    Node defined{.kind = Node::kMapping};
    for (const auto& [name, value] : parse_assignments("-D", overrides.variables, path.parent_path())) {
      defined.members.push_back({name.front(), value});
    }
    defined_ = seal(std::move(defined));

    NodePtr root = load(path, no_vars());
    for (const auto& [keys, value] : parse_assignments("--set", overrides.settings, path.parent_path())) {
      if (keys.front().text == "include")
        throw bad_input(keys.front().place, "only a file can include others");
      root = with_value(root, keys, value);
    }
    check_defined(*vars_of(*root));
    return Variables(with_defined(vars_of(*root)), stem_, errors_).expand(root);
  }

 private:
  static NodePtr no_vars() { return seal({.kind = Node::kMapping}); }

  static NodePtr vars_of(const Node& root) {
    NodePtr vars = root.find("vars");
    if (!vars || vars->kind == Node::kEmpty) return no_vars();
    if (vars->kind != Node::kMapping) throw mismatch(*vars, "vars", "names and values, as in {seed: 1}");
    return vars;
  }

  NodePtr with_defined(NodePtr vars) const {
    for (const Member& member : defined_->members) vars = with_value(vars, {&member.key, 1}, member.value);
    return vars;
  }

  void check_defined(const Node& vars) {
    std::vector<std::string> declared;
    declared.reserve(vars.members.size());
    for (const Member& member : vars.members) declared.push_back(member.key.text);
    for (const auto& [name, value] : defined_->members) {
      if (vars.find(name.text)) continue;
      errors_.push_back({name.place, fmt::format("the variable '{}' is not declared in the 'vars' of {}{}",
                                                 name.text, stem_, did_you_mean(name.text, declared))});
    }
  }

  /// Sorted, so that their order on the command line does not matter and a mapping is set before its keys.
  std::vector<Assignment> parse_assignments(std::string_view option, const std::vector<std::string>& texts,
                                            const fs::path& folder) {
    std::map<std::string, std::string> values;
    for (const std::string& text : texts) {
      const size_t equals = text.find('=');
      if (equals == 0 || equals == std::string::npos) {
        throw bad_input(fmt::format("{} needs NAME=VALUE, but got '{}'", option, text));
      }
      const std::string name(trim(text.substr(0, equals))), value = text.substr(equals + 1);
      if (values.emplace(name, value).first->second != value) {
        throw bad_input(fmt::format("{} gives '{}' two different values", option, name));
      }
    }
    std::vector<Assignment> assignments;
    for (auto [name, value] : values) {
      if (value.starts_with('#') || value.empty()) value = fmt::format("'{}'", value);
      const auto source = std::make_shared<const Source>(
          Source{fmt::format("{} {}", option, name), decode_text(value), folder});
      std::string dotted = name;
      std::ranges::replace(dotted, '[', '.');
      std::erase(dotted, ']');
      Assignment& assignment = assignments.emplace_back(Assignment{{}, parse_yaml(source, errors_)});
      for (const std::string_view key :
           option == "-D" ? std::vector<std::string_view>{name} : split(dotted, '.')) {
        assignment.path.push_back({std::string(key), {source}});
      }
      check_nesting(int(assignment.path.size()), {source});
    }
    return assignments;
  }

  NodePtr parse_file(const fs::path& path) {
    const std::string bytes = files_.read(path, kMostSceneBytes - bytes_);
    const std::string name = path == "-" ? "<stdin>" : path.string();
    if ((bytes_ += bytes.size()) > kMostSceneBytes) {
      throw bad_input(Place::of_file(name), "the scene's text is over the limit of 64 MB");
    }
    NodePtr root = parse_yaml(
        std::make_shared<const Source>(Source{name, decode_text(bytes), path.parent_path()}), errors_);
    if (root->kind == Node::kEmpty) return seal({.kind = Node::kMapping, .place = root->place});
    if (root->kind != Node::kMapping) {
      throw bad_input(root->place, "a scene is a mapping, with keys such as 'camera:' or 'bakes:'");
    }
    return root;
  }

  /// A file on top of those that it includes. `outer_vars` come from the files that include it.
  NodePtr load(const fs::path& path, const NodePtr& outer_vars) {
    NodePtr& parsed = parsed_[path];
    if (!parsed) parsed = parse_file(path);
    NodePtr own = parsed;
    check_value_count(values_ += own->values, own->place);
    const NodePtr includes = own->find("include");
    if (!includes || includes->kind == Node::kEmpty) return own;

    const NodePtr vars = merge(vars_of(*own), outer_vars);
    const NodePtr names = Variables(with_defined(vars), stem_, errors_).expand(includes);
    trail_.push_back(path);
    NodePtr under = no_vars();
    for (const NodePtr& name : names->kind == Node::kList ? names->items : std::vector{names}) {
      if (name->kind != Node::kBroken) under = merge(under, load(included_path(*name), vars));
    }
    trail_.pop_back();
    return merge(under, own);
  }

  fs::path included_path(const Node& name) {
    constexpr int kMostIncludes = 10000;
    fs::path path = resolve_path(read_text(name, "include", "a file's path"), name.place);
    std::error_code error;
    if (!files_.exists(path)) {
      throw bad_input(name.place, fmt::format("cannot include '{}': {}", path.string(), kMissing));
    }
    std::vector<std::string> cycle;
    for (const fs::path& outer : trail_) {
      if (!cycle.empty() || fs::equivalent(outer, path, error)) cycle.push_back(outer.string());
    }
    if (!cycle.empty()) {
      throw bad_input(name.place,
                      fmt::format("an include cycle: {} -> {}", join(cycle, " -> "), path.string()));
    }
    check_nesting(int(trail_.size()), name.place);
    if (++includes_ > kMostIncludes)
      throw bad_input(name.place, "the scene is over the limit of 10000 includes");
    return path;
  }

  std::string stem_;
  SceneFiles& files_;
  std::vector<Diagnostic>& errors_;
  NodePtr defined_;
  std::map<fs::path, NodePtr> parsed_;
  std::vector<fs::path> trail_;
  size_t bytes_ = 0, values_ = 0;
  int includes_ = 0;
};

/// A later format may mean anything by its keys, so its version is the only error worth giving.
void check_version(const Node& root) {
  const NodePtr version = root.find("version");
  if (!version || parse_number(version->text).value_or(0) <= kSceneVersion) return;
  throw bad_input(version->place,
                  fmt::format("this scene is version {}, and this fieldbake reads up to version {}",
                              version->text, kSceneVersion));
}

}  // namespace

Scene::Scene(const fs::path& path, const Overrides& overrides, SceneFiles& files) : stem_(stem_of(path)) {
  std::vector<Diagnostic> errors;
  const auto add = [&](const std::vector<Diagnostic>& more) {
    errors.insert(errors.end(), more.begin(), more.end());
  };
  try {
    root_ = Assembler(stem_, files, errors).assemble(path, overrides);
    check_version(*root_);
    auto snapshot = std::make_shared<SceneSnapshot>();
    const Reading reading = read_settings(*root_, slot_for(*snapshot), 0);
    is_keyed_ = reading.is_keyed;
    add(reading.errors);
    add(check_names(*snapshot));
    for (const InputPath& file : snapshot->origin.files) {
      if (!files.exists(file.path))
        errors.push_back({file.place, fmt::format("cannot read '{}': {}", file.path.string(), kMissing)});
    }
    start_ = std::move(snapshot);
  } catch (const Error& error) {
    add(error.diagnostics());
  }
  if (!errors.empty()) throw bad_input_in_file_order(std::move(errors));
  frames_ = parse_range(start_->frames.range);
}

std::shared_ptr<const SceneSnapshot> Scene::at(double time) const {
  if (time == 0) return start_;
  auto snapshot = is_keyed_ ? std::make_shared<SceneSnapshot>() : std::make_shared<SceneSnapshot>(*start_);
  snapshot->time = time;
  if (!is_keyed_) return snapshot;
  std::vector<Diagnostic> errors = read_settings(*root_, slot_for(*snapshot), time).errors;
  for (Diagnostic& error : errors) error.message += fmt::format(" (at {:.6g} s)", time);
  if (!errors.empty()) throw bad_input_in_file_order(std::move(errors));
  return snapshot;
}

}  // namespace fieldbake
