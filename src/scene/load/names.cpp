#include "scene/load/names.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "bake/bake.h"
#include "core/text.h"

namespace fieldbake {
namespace {

std::string hint_for(const Name&, const std::string& name, const std::vector<std::string>& names) {
  return did_you_mean(name, names);
}

std::string hint_for(const MaterialName&, const std::string& name, const std::vector<std::string>& names) {
  const std::string nearest = did_you_mean(name, names);
  return nearest.empty() ? "; name one from 'materials', or write it in place, as in {type: glass}" : nearest;
}

template <class Use, class Settings>
void check_uses(const std::vector<Use>& uses, const Table<Settings>& table, std::string_view noun,
                std::vector<Diagnostic>& errors) {
  constexpr size_t kMostSuggestions = 100;
  const std::vector<std::string> names = names_in(table);
  const std::set<std::string> known(names.begin(), names.end());
  for (const Use& use : uses) {
    std::string name = use.text;
    if constexpr (std::is_same_v<Use, BakeRef>) name = use.bake();
    if (known.contains(name)) continue;
    const std::string hint = errors.size() < kMostSuggestions ? hint_for(use, name, names) : "";
    errors.push_back({use.location, fmt::format("there is no {} named '{}'{}", noun, name, hint)});
  }
}

/// A depth-first walk along the refs between bakes.
class CycleFinder {
 public:
  CycleFinder(const Table<Bake>& bakes, std::vector<Diagnostic>& errors) : errors_(errors) {
    for (const auto& [name, bake] : bakes) unvisited_[name.text] = &bake;
    for (const auto& entry : bakes) visit(entry.name.text);
  }

 private:
  /// Returns the length of the longest chain that starts at this bake.
  size_t visit(const std::string& name) {
    constexpr size_t kLongestChain = 1000;
    const auto found = unvisited_.extract(name);
    if (found.empty()) return chains_[name];
    trail_.push_back(name);
    size_t longest = 0;
    for (const BakeRef& ref : found.mapped()->provenance.refs) {
      const auto start = std::ranges::find(trail_, ref.bake());
      if (start != trail_.end()) {
        errors_.push_back({ref.location, fmt::format("bakes refer to each other in a cycle: {} -> {}",
                                                     join({start, trail_.end()}, " -> "), ref.bake())});
      } else if (trail_.size() > kLongestChain ||
                 (longest = std::max(longest, visit(ref.bake()))) > kLongestChain) {
        throw bad_input(ref.location, "a chain or cycle of bakes is over the limit of 1000 links");
      }
    }
    trail_.pop_back();
    return chains_[name] = longest + 1;
  }

  std::map<std::string, const Bake*> unvisited_;
  std::map<std::string, size_t> chains_;
  std::vector<std::string> trail_;
  std::vector<Diagnostic>& errors_;
};

}  // namespace

std::vector<Diagnostic> link_bakes(SceneSnapshot& snapshot) {
  BakeNames names;
  for (const auto& [name, bake] : snapshot.bakes) names[name.text] = bake.type.get();
  std::vector<Diagnostic> errors;
  for (auto& [name, bake] : snapshot.bakes) {
    if (!bake.type || bake.provenance.is_broken) continue;
    if (bake.type->sees_light()) {
      const std::vector<BakeRef> refs = snapshot.light_provenance().refs;
      bake.provenance.refs.insert(bake.provenance.refs.end(), refs.begin(), refs.end());
    }
    try {
      for (const BakeRef& ref : bake.type->link(names)) {
        bake.provenance.refs.push_back(ref);
        snapshot.provenance.refs.push_back(ref);
      }
    } catch (const Error& error) {
      bake.provenance.is_broken = true;
      errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
    }
  }
  return errors;
}

std::vector<Diagnostic> check_refs(const std::vector<BakeRef>& refs, const SceneSnapshot& snapshot) {
  std::vector<Diagnostic> errors;
  check_uses(refs, snapshot.bakes, "bake", errors);
  return errors;
}

std::vector<Diagnostic> check_names(const SceneSnapshot& snapshot) {
  std::vector<Diagnostic> errors = check_refs(snapshot.provenance.refs, snapshot);
  check_uses(snapshot.provenance.objects, snapshot.objects, "object", errors);
  check_uses(snapshot.provenance.materials, snapshot.materials, "material", errors);
  for (const auto& [name, bake] : snapshot.bakes) {
    if (name.text.find('.') == std::string::npos) continue;
    errors.push_back({name.location, "a bake's name cannot hold a dot, since dots set off its parts"});
  }
  const CycleFinder finder(snapshot.bakes, errors);
  return errors;
}

}  // namespace fieldbake
