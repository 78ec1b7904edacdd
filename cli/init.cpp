// `init`: a commented scene to start from.
#include <fmt/core.h>

#include <algorithm>

#include "command.h"
#include "console.h"
#include "core/file.h"
#include "core/text.h"
#include "formats/model/model_file.h"
#include "model_scene.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

struct Template {
  const char* name;
  const char* text;
};

/// The build makes this list from cli/templates.
const std::vector<Template> kTemplates{
#include "templates.inc"
};

std::vector<std::string> template_names() {
  std::vector<std::string> names(kTemplates.size());
  std::ranges::transform(kTemplates, names.begin(), &Template::name);
  return names;
}

std::string template_text(const std::string& name) {
  const auto found = std::ranges::find(kTemplates, name, &Template::name);
  if (found != kTemplates.end()) return found->text;
  throw bad_input(
      fmt::format("unknown template '{}' (the templates are {}; a model is .obj, .gltf or .glb){}", name,
                  join(template_names()), did_you_mean(name, template_names())));
}

/// Where editors find the schema: installed, in the checkout, or else as `fieldbake schema` can save it.
fs::path schema_path() {
  constexpr const char* kName = "scene.schema.json";
  std::error_code error;
  const fs::path prefix = fs::read_symlink("/proc/self/exe", error).parent_path().parent_path();
  for (const char* folder : {"share/fieldbake/docs", "docs"}) {
    if (fs::exists(prefix / folder / kName, error)) return prefix / folder / kName;
  }
  return kName;
}

class InitCommand final : public Command {
 public:
  Usage usage() override {
    return {.name = "init",
            .summary = "Print a commented scene to start from, or one that shows a model",
            .operands = "[" + join(template_names(), "|") + "|MODEL]",
            .fewest_operands = 0,
            .most_operands = 1,
            .options = {{"-o,--output", &output_, "FILE", "Write it to this file, which must not exist yet"}},
            .examples = {"init -o scene.yaml", "init wind > wind.yaml", "init shot.glb -o shot.yaml"}};
  }

  int run(const std::vector<std::string>& operands) override {
    const std::string name = operands.empty() ? "default" : operands[0];
    const std::string text = is_model_file(name)
                                 ? scene_for_model(name, fs::path(output_.value_or("")).parent_path())
                                 : template_text(lowercase(name));
    const std::string scene =
        fmt::format("# yaml-language-server: $schema={}\n{}", schema_path().string(), text);
    if (output_.value_or("-") == "-") {
      print(scene);
    } else {
      save(*output_, scene);
    }
    return 0;
  }

 private:
  static void save(const fs::path& path, std::string_view scene) {
    std::error_code error;
    if (!path.has_filename())
      throw bad_input(fmt::format("-o needs a file's name, but got '{}'", path.string()));
    if (fs::exists(fs::symlink_status(path, error))) {
      throw bad_input(SourceLocation::of_file(path), "it exists already, and `init` does not overwrite");
    }
    write_bytes(path, scene);
    print_line(fmt::format("wrote {0}; next: fieldbake render {0}", path.string()));
  }

  std::optional<std::string> output_;
};

}  // namespace

CommandPtr init_command() { return std::make_unique<InitCommand>(); }

}  // namespace fieldbake
