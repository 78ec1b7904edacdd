#include "arguments.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "console.h"
#include "core/callables.h"
#include "core/text.h"
#include "simd/instruction_set.h"

namespace fieldbake {
namespace {

void declare(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag_callback(
        option.names, [target = *flag] { *target = true; }, option.help);
    return;
  }
  const auto take = [target = option.target](const CLI::results_t& values) {
    match(
        target, [](bool*) {}, [&](std::vector<std::string>* all) { *all = values; },
        [&](std::optional<std::string>* one) { *one = values.front(); });
    return true;
  };
  CLI::Option* added = app.add_option(option.names, take, option.help)->type_name(option.value);
  if (std::holds_alternative<std::vector<std::string>*>(option.target)) added->take_all();
}

std::string version() {
  std::string text = "fieldbake " FIELDBAKE_VERSION "\ninstruction sets:";
  for (const InstructionSet set : supported_instruction_sets())
    text += fmt::format(" {}", words(set)[int(set)]);
  return text;
}

std::string examples_of(const Usage& usage) {
  std::string text = "Examples:";
  for (const std::string& example : usage.examples) text += "\n  fieldbake " + example;
  return text;
}

/// For a word that is neither a command nor one of `usage`'s options.
std::string hint_for(const std::string& word, const Usage* usage, const std::vector<Usage>& all) {
  std::vector<std::string> known;
  if (!usage) std::ranges::transform(all, std::back_inserter(known), &Usage::name);
  for (const Option& option : usage ? usage->options : std::vector<Option>{}) {
    for (const std::string_view name : split(option.names, ',')) known.emplace_back(name);
  }
  std::string nearest = did_you_mean(word.substr(0, word.find('=')), known);
  if (!nearest.empty()) return nearest;
  if (!usage) return "; `fieldbake --help` lists the commands, such as `fieldbake render SCENE`";
  if (std::ranges::count(known, "--set") > 0) return "; a scene's keys are set as in --set render.samples=4";
  return fmt::format("; `fieldbake {} --help` lists the options", usage->name);
}

/// CLI11 would call a misspelt word only unexpected.
void reject_unknown(const std::vector<std::string>& unknown, const Usage* usage,
                    const std::vector<Usage>& all) {
  for (const std::string& word : unknown) {
    if (word == "--") continue;
    throw bad_input(fmt::format("unknown {} '{}'{}", word.starts_with('-') ? "option" : "command", word,
                                hint_for(word, usage, all)));
  }
}

}  // namespace

Invocation parse_arguments(int argc, char** argv, CommonOptions& common) {
  CLI::App app(kProgramSummary, "fieldbake");
  app.set_version_flag("--version", version());
  app.require_subcommand(0, 1)->allow_extras();
  app.footer("`fieldbake COMMAND --help` gives a command's options and examples.");
  app.get_formatter()->column_width(32);

  Invocation invocation;
  std::vector<CommandPtr> commands = all_commands();
  std::vector<Usage> usages;
  for (const CommandPtr& command : commands) {
    Usage& usage = usages.emplace_back(command->usage());
    for (const Option& option : common.options()) usage.options.push_back(option);
    CLI::App& parser = *app.add_subcommand(usage.name, usage.summary)->footer(examples_of(usage));
    for (const Option& option : usage.options) declare(parser, option);
    const auto take = [&](const CLI::results_t& values) {
      invocation.operands = values;
      return true;
    };
    parser.add_option("operands", take, usage.operands)
        ->expected(0, -1)
        ->allow_extra_args()
        ->take_all()
        ->group("");
  }

  // Options may come before their command too.
  const auto is_command = [&](const char* word) {
    return std::ranges::count(usages, word, &Usage::name) > 0;
  };
  char** const name = std::find_if(argv + 1, argv + argc, is_command);
  if (name != argv + argc && argv[1][0] == '-' && argv[1] != std::string_view("--version"))
    std::rotate(argv + 1, name, name + 1);

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion&) {
    print(version() + "\n");
    return {};
  } catch (const CLI::CallForHelp&) {
    std::string help = app.help();
    for (const Usage& usage : usages) {
      const size_t options = help.find("[OPTIONS]");
      if (app.got_subcommand(usage.name))
        help.replace(options, help.find('\n', options) - options, "[OPTIONS] " + usage.operands);
    }
    print(help);
    return {};
  } catch (const CLI::ParseError& error) {
    throw bad_input(error.what());
  }

  reject_unknown(app.remaining(), nullptr, usages);
  for (size_t i = 0; i < commands.size(); ++i) {
    const Usage& usage = usages[i];
    if (!app.got_subcommand(usage.name)) continue;
    reject_unknown(app.get_subcommand(usage.name)->remaining(), &usage, usages);
    if (invocation.operands.size() < usage.fewest_operands ||
        invocation.operands.size() > usage.most_operands) {
      throw bad_input(fmt::format("usage: fieldbake {} [OPTIONS] {}", usage.name, usage.operands));
    }
    invocation.command = std::move(commands[i]);
    return invocation;
  }
  throw bad_input("a command is needed\n\n" + app.help());
}

}  // namespace fieldbake
