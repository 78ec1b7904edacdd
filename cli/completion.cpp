// `completion`: scripts with which shells complete commands, options and their values.
#include <fmt/core.h>

#include <algorithm>

#include "command.h"
#include "console.h"
#include "core/text.h"

namespace fieldbake {
namespace {

/// What a shell can offer for a value, going by what the help calls it.
struct Offer {
  enum Kind { kNothing, kWords, kFolders, kFiles } kind = kNothing;
  std::string words;      ///< with spaces between
  bool or_files = false;  ///< where no word fits
};

Offer offer_for_value(std::string value) {
  if (value.find('|') == std::string::npos) {
    return {value == "DIR" ? Offer::kFolders : value.starts_with("FILE") ? Offer::kFiles : Offer::kNothing};
  }
  std::erase_if(value, [](char c) { return c == '[' || c == ']'; });
  std::ranges::replace(value, '|', ' ');
  const bool or_files = value.ends_with(" MODEL");
  return {Offer::kWords, or_files ? value.substr(0, value.rfind(' ')) : value, or_files};
}

Offer offer_for_operands(const Usage& usage) {
  const Offer offer = offer_for_value(usage.operands);
  return offer.kind == Offer::kWords || usage.most_operands == 0 ? offer : Offer{Offer::kFiles};
}

std::vector<std::string> names_of(const Option& option) {
  const auto names = split(option.names, ',');
  return {names.begin(), names.end()};
}

std::string bash_action(const Offer& offer) {
  if (offer.or_files)
    return fmt::format(R"(words='{}'; [[ " $words" == *" $current"* ]] || compopt -o default)", offer.words);
  if (offer.kind == Offer::kWords) return fmt::format("words='{}'", offer.words);
  if (offer.kind == Offer::kNothing) return ":";
  return offer.kind == Offer::kFolders ? "compopt -o dirnames" : "compopt -o default";
}

std::string bash_script(const std::vector<Usage>& usages) {
  std::string commands, cases;
  for (const Usage& usage : usages) {
    commands += usage.name + " ";
    cases += fmt::format("    {}:*)\n      case $previous:$current in\n", usage.name);
    std::vector<std::string> options;
    for (const Option& option : usage.options) {
      options.push_back(join(names_of(option), " "));
      if (option.value.empty()) continue;
      cases += fmt::format("        {}:*) {} ;;\n", join(names_of(option), ":* | "),
                           bash_action(offer_for_value(option.value)));
    }
    cases += fmt::format("        *:-*) words='{}' ;;\n        *) {} ;;\n      esac\n      ;;\n",
                         join(options, " "), bash_action(offer_for_operands(usage)));
  }
  return fmt::format(R"(# shellcheck shell=bash
_fieldbake() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  # Bash splits --option=value into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $current == = ]] && current=
  case ${{COMP_WORDS[1]}}:$COMP_CWORD in
    *:1) words='{}--help --version' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -F _fieldbake fieldbake
)",
                     commands, cases);
}

/// For use between single quotes, in a specification where `special` characters need a backslash.
std::string zsh_text(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c == '\'' ? R"('\'')" : std::string(1, c);
  }
  return result;
}

std::string zsh_action(const Offer& offer) {
  if (offer.or_files) return "{compadd " + offer.words + " || _files}";
  if (offer.kind == Offer::kWords) return "(" + offer.words + ")";
  if (offer.kind == Offer::kNothing) return " ";
  return offer.kind == Offer::kFolders ? "_files -/" : "_files";
}

std::string zsh_specification(const Option& option, const std::string& name) {
  const bool repeats = std::holds_alternative<std::vector<std::string>*>(option.target);
  const std::string start = repeats ? "*" + name : fmt::format("({}){}", join(names_of(option), " "), name);
  const std::string help = zsh_text(option.help, "[]:");
  if (option.value.empty()) return fmt::format("'{}[{}]'", start, help);
  return fmt::format("'{}{}[{}]:{}:{}'", start, name.starts_with("--") ? "=" : "+", help,
                     zsh_text(option.value, ":"), zsh_action(offer_for_value(option.value)));
}

std::string zsh_script(const std::vector<Usage>& usages) {
  std::string commands, cases;
  for (const Usage& usage : usages) {
    commands += fmt::format("    '{}:{}'\n", usage.name, zsh_text(usage.summary, ""));
    std::vector<std::string> lines{"_arguments -S"};
    for (const Option& option : usage.options) {
      for (const std::string& name : names_of(option)) lines.push_back(zsh_specification(option, name));
    }
    if (usage.most_operands > 0) {
      lines.push_back(fmt::format("'{}:{}:{}'", usage.most_operands > 1 ? "*" : "1", usage.operands,
                                  zsh_action(offer_for_operands(usage))));
    }
    cases += fmt::format("    {})\n      {}\n      ;;\n", usage.name, join(lines, " \\\n        "));
  }
  return fmt::format(R"(#compdef fieldbake
_fieldbake() {{
  local -a subcommands=(
{}  )
  if ((CURRENT == 2)); then
    _describe command subcommands || compadd -- --help --version
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
# This file is either loaded from $fpath to complete a word, or sourced.
if [[ $funcstack[1] == _fieldbake ]]; then _fieldbake; else compdef _fieldbake fieldbake; fi
)",
                     commands, cases);
}

class CompletionCommand final : public Command {
 public:
  Usage usage() override {
    return {.name = "completion",
            .summary = "Print a shell's completion script",
            .operands = "bash|zsh",
            .most_operands = 1,
            .examples = {"completion bash > ~/.local/share/bash-completion/completions/fieldbake",
                         "completion zsh > \"$fpath[1]/_fieldbake\""}};
  }

  int run(const std::vector<std::string>& operands) override {
    const std::string shell = lowercase(operands[0]);
    if (shell != "bash" && shell != "zsh") {
      throw bad_input(fmt::format("unknown shell '{}'; the choices are bash and zsh", operands[0]));
    }
    CommonOptions common;
    std::vector<Usage> usages = all_usages();
    for (Usage& usage : usages) {
      for (const Option& option : common.options()) usage.options.push_back(option);
      usage.options.push_back({.names = "-h,--help", .help = "Print options and examples"});
    }
    print(shell == "bash" ? bash_script(usages) : zsh_script(usages));
    return 0;
  }
};

}  // namespace

CommandPtr completion_command() { return std::make_unique<CompletionCommand>(); }

}  // namespace fieldbake
