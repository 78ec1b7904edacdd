#include "scene/load/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <sstream>
#include <unordered_map>

#include "core/text.h"

namespace fieldbake {
namespace {

/// yaml-cpp's own nodes accept repeated keys and cyclic aliases and ignore `<<`, so this takes its events.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::shared_ptr<const Source> source, std::vector<Diagnostic>& errors)
      : source_(std::move(source)), errors_(errors) {}

  SourceLocation place_of(const YAML::Mark& mark) const {
    return {source_, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
  }
  NodePtr root() const { return root_ ? root_ : seal({.location = {source_, 1, 1}}); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // On a stray comma the parser starts empty documents for ever.
    if (mark.pos == last_start_) throw bad_input(place_of(mark), "this does not belong here");
    last_start_ = mark.pos;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(seal({.location = place_of_missing_value(mark)}), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    add(seal({.kind = Node::kScalar, .location = place_of(mark), .text = text, .is_unquoted = tag == "?"}),
        anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw bad_input(place_of(mark), "this alias is inside its own anchor: a cycle");
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Node::kList, mark, anchor);
    open_.back().is_block_list = style == YAML::EmitterStyle::Block;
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
    bool is_block_list = false;
    NodePtr key;  ///< that waits for its value
    std::unordered_map<std::string, size_t> index;
    std::vector<bool> inherited;  ///< for each member, whether it came through `<<`
  };

  /// The mark is that of whatever comes next, so it stands at its key, or at its dash.
  SourceLocation place_of_missing_value(const YAML::Mark& mark) const {
    SourceLocation location = place_of(mark);
    if (open_.empty()) return location;
    if (open_.back().key) return open_.back().key->location;
    if (!open_.back().is_block_list) return location;
    const std::string_view before = std::string_view(source_->text).substr(0, std::max(mark.pos, 0));
    const size_t dash = before.rfind('-');
    if (dash == std::string_view::npos) return location;
    location.line -= int(std::ranges::count(before.substr(dash), '\n'));
    location.column = int(dash - before.rfind('\n', dash));
    return location;
  }

  /// Whether a key with no value is half of a number, as in `{fov: 45,5}` or `{0,5: 1}`.
  bool is_cut_at_comma(const Node& key, const Node& value) {
    if (value.kind != Node::kEmpty || !parse_number(key.text)) return false;
    if (++numbers_without_values_ > kMostErrors) return false;  // finding a line is slow
    SourceLocation next = key.location;
    next.column += int(key.text.size()) + 1;
    return follows_whole_number_and_comma(key.location) || follows_whole_number_and_comma(next);
  }

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({{.kind = kind, .location = place_of(mark)}, anchor});
    check_nesting(int(open_.size()), open_.back().node.location);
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
        throw bad_input(node->location, "a second YAML document starts here, and a file holds one scene");
      root_ = node;
    } else if (Collection& parent = open_.back(); parent.node.kind == Node::kList) {
      parent.node.items.push_back(node);
    } else if (!parent.key) {
      parent.key = node;
    } else if (const NodePtr key = std::exchange(parent.key, nullptr); key->kind != Node::kScalar) {
      errors_.push_back({key->location, "a key must be a word or a number"});
    } else if (is_cut_at_comma(*key, *node)) {
      errors_.push_back({key->location,
                         "between braces a comma ends a value; write 0.5 for a decimal comma, and put a text "
                         "such as \"3,7\" in quotes"});
    } else if (key->text == "<<") {
      inherit(parent, node);
    } else {
      add_member(parent, {{key->text, key->location}, node}, false);
    }
  }

  void inherit(Collection& parent, const NodePtr& from) {
    for (const NodePtr& mapping : from->kind == Node::kList ? from->items : std::vector{from}) {
      if (mapping->kind != Node::kMapping) {
        errors_.push_back({mapping->location, "'<<' takes a mapping, or a list of mappings"});
      }
      inherited_ += mapping->members.size();
      check_value_count(inherited_, parent.node.location);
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
          {member.key.location, fmt::format("repeated key '{}'; it is already on line {}", member.key.text,
                                            parent.node.members[found->second].key.location.line)});
    }
  }

  std::shared_ptr<const Source> source_;
  std::vector<Diagnostic>& errors_;
  std::vector<Collection> open_;
  std::unordered_map<YAML::anchor_t, NodePtr> anchors_;
  NodePtr root_;
  size_t inherited_ = 0, numbers_without_values_ = 0;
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

NodePtr parse_yaml(Proofread checked, std::vector<Diagnostic>& errors) {
  if (!checked.errors.empty()) throw Error(Fault::kInput, checked.errors);

  TreeBuilder builder(checked.source, errors);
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
