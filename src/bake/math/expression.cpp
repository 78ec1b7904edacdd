#include "bake/math/expression.h"

#include <fmt/core.h>

#include "core/text.h"

namespace fieldbake::math {
namespace {

const std::vector<std::string> kBuiltIn{"p", "t", "pi"};

/// `written` is the expression from the name on.
std::string hint_for(const std::string& name, std::string_view written, const BakeNames& bakes) {
  if (channel_named(name) && name != "w") return fmt::format("; the cell's position is p.{}", name);
  if (name == "time") return "; the time is t";
  std::vector<std::string> known = kBuiltIn;
  for (const auto& [bake, type] : bakes) {
    if (bake.size() > name.size() && written.starts_with(bake)) return fmt::format("; write `{}`", bake);
    known.push_back(bake);
  }
  return did_you_mean(name, known);
}

/// Also as shaders name channels, such as `rg`, so that the error for those is about channels.
bool is_swizzle(std::string_view word) {
  const auto is_all = [&](const char* letters) {
    return word.find_first_not_of(letters) == std::string_view::npos;
  };
  return word.size() <= 4 && (is_all("xyzw") || is_all("rgba"));
}

/// Whether a word after a dot goes on with the ref. If not, it is meant as a channel.
bool names_part(const Term& member, const BakeRef& ref, const BakeType* type) {
  if (member.kind != Term::kMember) return false;
  if (member.is_quoted || !is_swizzle(member.text)) return true;
  return ref.part().empty() && type && type->has_layer(member.text);
}

}  // namespace

std::optional<int> channel_named(std::string_view name) {
  const size_t channel = name.size() == 1 ? std::string_view("xyzw").find(name) : std::string_view::npos;
  return channel == std::string_view::npos ? std::nullopt : std::optional(int(channel));
}

Expression::Expression(const Name& text, const BakeNames& bakes) : locate(text) {
  const std::vector<Term> written = parse(text.text, locate);
  std::map<std::string, int> ref_numbers;
  for (size_t i = 0; i < written.size(); ++i) {
    Term& term = terms.emplace_back(written[i]);
    if (term.kind != Term::kName) continue;
    BakeRef ref{{term.text, locate(term.offset)}};
    const auto bake = bakes.find(ref.bake());
    if (bake == bakes.end()) {
      if (!term.is_quoted && std::ranges::count(kBuiltIn, term.text) > 0) continue;
      const std::string_view rest = std::string_view(text.text).substr(term.offset);
      throw bad_input(ref.location, fmt::format("there is no bake named '{}'{}", ref.bake(),
                                                hint_for(ref.bake(), rest, bakes)));
    }
    while (i + 1 < written.size() && names_part(written[i + 1], ref, bake->second)) {
      ref.text.append(".").append(written[++i].text);
    }
    const auto [known, is_new] = ref_numbers.try_emplace(ref.text, int(refs.size()));
    if (is_new) refs.push_back(std::move(ref));
    term.kind = Term::kRef;
    term.ref = known->second;
  }
}

}  // namespace fieldbake::math
