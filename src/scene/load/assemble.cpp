#include "scene/load/assemble.h"

#include <fmt/core.h>

#include <cstring>
#include <map>

#include "core/file_names.h"
#include "core/text.h"
#include "scene/load/frame_number.h"
#include "scene/load/scalars.h"
#include "scene/load/variables.h"
#include "scene/load/yaml.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

struct Assignment {
  std::vector<Name> path;
  NodePtr value;
};

class Assembler {
 public:
  Assembler(std::string stem, SceneFiles& files, std::vector<Diagnostic>& errors)
      : stem_(std::move(stem)), files_(files), errors_(errors) {}

  Assembly assemble(const fs::path& path, const Overrides& overrides) {
    Node defined{.kind = Node::kMapping};
    for (const auto& [name, value] : parse_assignments("-D", overrides.variables, path.parent_path())) {
      defined.members.push_back({name.front(), value});
    }
    defined_ = seal(std::move(defined));

    const std::vector<Assignment> settings =
        parse_assignments("--set", overrides.settings, path.parent_path());
    read_ahead({path});
    for (const auto& [keys, value] : settings) {
      if (keys.front().text == "include") parsed_[path] = with_value(parsed(path), keys, value);
    }
    NodePtr root = load(path, no_vars());
    for (const auto& [keys, value] : settings) root = with_value(root, keys, value);
    if (is_whole_) check_defined(*vars_of(*root));
    std::vector<Diagnostic> doubtful;  // what is missing may declare the variables
    root = Variables(with_defined(vars_of(*root)), stem_, is_whole_ ? errors_ : doubtful).expand(root);
    if (const NodePtr frames = root->find("frames"))
      root = with_member(root, "frames", without_frame(frames, "frames", errors_));
    return {with_numbered_outputs(root), is_whole_};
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
      errors_.push_back({name.location, fmt::format("the variable '{}' is not declared in the 'vars' of {}{}",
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
      Node typed = *parse_yaml(proofread(source), errors_);
      typed.is_unquoted = false;  // a script that passes shot=010 looks for 010 in the file's name
      Assignment& assignment = assignments.emplace_back(Assignment{{}, seal(std::move(typed))});
      for (const std::string_view key :
           option == "-D" ? std::vector<std::string_view>{name} : split(dotted, '.')) {
        assignment.path.push_back({std::string(key), {source}});
      }
      check_nesting(int(assignment.path.size()), {source});
    }
    return assignments;
  }

  /// Reading and proofreading are far quicker than parsing, so files that are too much together are refused
  /// before any of them is parsed.
  void read_ahead(const std::vector<fs::path>& paths) {
    std::map<fs::path, std::string> contents;
    for (const fs::path& path : paths) {
      if (parsed_.contains(path) || unparsed_.contains(path) || contents.contains(path)) continue;
      bytes_ += (contents[path] = files_.read(path, kMostSceneBytes - bytes_)).size();
      if (bytes_ > kMostSceneBytes) {
        throw bad_input(SourceLocation::of_file(name_of(path)),
                        "the scene's text is over the limit of 64 MB");
      }
    }
    for (const auto& [path, bytes] : contents) {
      const auto source =
          std::make_shared<const Source>(Source{name_of(path), decode_text(bytes), path.parent_path()});
      check_value_count(values_read_ += (unparsed_[path] = proofread(source)).values, {source});
    }
  }

  static std::string name_of(const fs::path& path) { return path == "-" ? "<stdin>" : path.string(); }

  NodePtr parsed(const fs::path& path) {
    NodePtr& root = parsed_[path];
    if (!root) root = parse_yaml(std::move(unparsed_.extract(path).mapped()), errors_);
    if (root->kind == Node::kEmpty) root = seal({.kind = Node::kMapping, .location = root->location});
    if (root->kind == Node::kMapping) return root;
    throw bad_input(root->location, "a scene is a mapping, with keys such as 'camera:' or 'bakes:'");
  }

  /// A file on top of those that it includes. `outer_vars` come from the files that include it.
  NodePtr load(const fs::path& path, const NodePtr& outer_vars) {
    NodePtr own = parsed(path);
    check_value_count(values_ += own->values, own->location);
    const NodePtr includes = own->find("include");
    if (!includes || includes->kind == Node::kEmpty) return own;

    const NodePtr vars = merge(vars_of(*own), outer_vars);
    trail_.push_back(path);
    const NodePtr names = Variables(with_defined(vars), stem_, errors_).expand(includes);
    const std::vector<fs::path> paths = included_paths(without_frame(names, "include", errors_));
    read_ahead(paths);
    NodePtr under = no_vars();
    for (const fs::path& included : paths) under = merge(under, load(included, vars));
    trail_.pop_back();
    return merge(under, own);
  }

  /// Those that can be included; the others are reported.
  std::vector<fs::path> included_paths(const NodePtr& names) {
    constexpr int kMostIncludes = 10000;
    std::vector<fs::path> paths;
    for (const NodePtr& name : names->kind == Node::kList ? names->items : std::vector{names}) {
      check_nesting(int(trail_.size()), name->location);
      if (++includes_ > kMostIncludes) {
        throw bad_input(name->location,
                        fmt::format("the scene is over the limit of {} includes", kMostIncludes));
      }
      try {
        paths.push_back(included_path(*name));
      } catch (const Error& error) {
        errors_.insert(errors_.end(), error.diagnostics().begin(), error.diagnostics().end());
        is_whole_ = false;
      }
    }
    return paths;
  }

  fs::path included_path(const Node& name) {
    if (name.kind == Node::kBroken) throw already_reported();
    fs::path path = resolve_path(read_text(name, "include", "a file's path"), name.location);
    if (!files_.exists(path)) {
      throw bad_input(name.location,
                      fmt::format("cannot include '{}': {}", path.string(), std::strerror(ENOENT)));
    }
    std::error_code error;
    std::vector<std::string> cycle;
    for (const fs::path& outer : trail_) {
      if (!cycle.empty() || fs::equivalent(outer, path, error)) cycle.push_back(outer.string());
    }
    if (cycle.empty()) return path;
    throw bad_input(name.location,
                    fmt::format("an include cycle: {} -> {}", join(cycle, " -> "), path.string()));
  }

  std::string stem_;
  SceneFiles& files_;
  std::vector<Diagnostic>& errors_;
  NodePtr defined_;
  std::map<fs::path, Proofread> unparsed_;
  std::map<fs::path, NodePtr> parsed_;
  std::vector<fs::path> trail_;
  size_t bytes_ = 0, values_read_ = 0;  ///< of each file once
  size_t values_ = 0;                   ///< of each file as often as it is included
  int includes_ = 0;
  bool is_whole_ = true;
};

}  // namespace

Assembly assemble(const fs::path& path, const Overrides& overrides, SceneFiles& files,
                  std::vector<Diagnostic>& errors) {
  return Assembler(stem_of(path), files, errors).assemble(path, overrides);
}

}  // namespace fieldbake
