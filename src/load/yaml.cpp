#include "load/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <sstream>
#include <unordered_map>

#include "load/proofread.h"

namespace fieldbake {
namespace {

/// yaml-cpp's own nodes accept repeated keys and cyclic aliases and ignore `<<`, so this takes its events.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::shared_ptr<const Source> source, std::vector<Diagnostic>& errors)
      : source_(std::move(source)), errors_(errors) {}

  Place place_of(const YAML::Mark& mark) const {
    return {source_, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
  }
  NodePtr root() const { return root_ ? root_ : seal({.place = {source_, 1, 1}}); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // On a stray comma the parser starts empty documents for ever.
    if (mark.pos == last_start_) throw bad_input(place_of(mark), "this does not belong here");
    last_start_ = mark.pos;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // The mark is that of whatever comes next, so a missing value stands at its key.
    const bool is_value = !open_.empty() && open_.back().key;
    add(seal({.place = is_value ? open_.back().key->place : place_of(mark)}), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& text) override {
    add(seal({.kind = Node::kScalar, .place = place_of(mark), .text = text}), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw bad_input(place_of(mark), "this alias is inside its own anchor: a cycle");
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(Node::kList, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(Node::kMapping, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    Node node;
    YAML::anchor_t anchor;
    NodePtr key;  ///< that waits for its value
    std::unordered_map<std::string, size_t> index;
    std::vector<bool> inherited;  ///< for each member, whether it came through `<<`
  };

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({{.kind = kind, .place = place_of(mark)}, anchor});
    check_nesting(int(open_.size()), open_.back().node.place);
  }

  void close() {
    Collection done = std::move(open_.back());
    open_.pop_back();
    add(seal(std::move(done.node)), done.anchor);
  }

  void add(const NodePtr& node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (open_.empty()) {
      if (node->kind == Node::kEmpty) return;
      if (root_)
        throw bad_input(node->place, "a second YAML document starts here, and a file holds one scene");
      root_ = node;
    } else if (Collection& parent = open_.back(); parent.node.kind == Node::kList) {
      parent.node.items.push_back(node);
    } else if (!parent.key) {
      parent.key = node;
    } else if (const NodePtr key = std::exchange(parent.key, nullptr); key->kind != Node::kScalar) {
      errors_.push_back({key->place, "a key must be a word or a number"});
    } else if (key->text == "<<") {
      inherit(parent, node);
    } else {
      add_member(parent, {{key->text, key->place}, node}, false);
    }
  }

  void inherit(Collection& parent, const NodePtr& from) {
    for (const NodePtr& mapping : from->kind == Node::kList ? from->items : std::vector{from}) {
      if (mapping->kind != Node::kMapping) {
        errors_.push_back({mapping->place, "'<<' takes a mapping, or a list of mappings"});
      }
      inherited_ += mapping->members.size();
      check_value_count(inherited_, parent.node.place);
      for (const Member& member : mapping->members) add_member(parent, member, true);
    }
  }

  void add_member(Collection& parent, const Member& member, bool inherited) {
    const auto [found, is_new] = parent.index.emplace(member.key.text, parent.node.members.size());
    if (is_new) {
      parent.node.members.push_back(member);
      parent.inherited.push_back(inherited);
    } else if (!inherited && parent.inherited[found->second]) {
      parent.node.members[found->second] = member;
      parent.inherited[found->second] = false;
    } else if (!inherited) {
      errors_.push_back(
          {member.key.place, fmt::format("repeated key '{}'; it is already on line {}", member.key.text,
                                         parent.node.members[found->second].key.place.line)});
    }
  }

  std::shared_ptr<const Source> source_;
  std::vector<Diagnostic>& errors_;
  std::vector<Collection> open_;
  std::unordered_map<YAML::anchor_t, NodePtr> anchors_;
  NodePtr root_;
  size_t inherited_ = 0;
  int last_start_ = -2;
};

std::string explain(const std::string& complaint) {
  if (complaint == YAML::ErrorMsg::MAP_VALUE) {
    return "a key cannot start here; check the indentation, and the colon on the line before";
  }
  if (complaint == YAML::ErrorMsg::END_OF_MAP || complaint == YAML::ErrorMsg::END_OF_SEQ) {
    return "this does not line up with what is above it; check the indentation";
  }
  if (complaint == YAML::ErrorMsg::END_OF_MAP_FLOW) return "expected a comma or a closing }";
  if (complaint == YAML::ErrorMsg::END_OF_SEQ_FLOW) return "expected a comma or a closing ]";
  return "this is not valid YAML: " + complaint;
}

}  // namespace

NodePtr parse_yaml(const std::shared_ptr<const Source>& source, std::vector<Diagnostic>& errors) {
  Proofread checked = proofread(source);
  if (!checked.errors.empty()) throw Error(Fault::kInput, checked.errors);

  TreeBuilder builder(source, errors);
  try {
    std::istringstream stream(std::move(checked.text));
    for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) continue;
  } catch (const YAML::Exception& error) {
    if (!checked.suspects.empty()) throw Error(Fault::kInput, {checked.suspects.front()});
    throw bad_input(builder.place_of(error.mark), explain(error.msg));
  }
  return builder.root();
}

}  // namespace fieldbake
