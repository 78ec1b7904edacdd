// `schema`: every scene key, for editors or for people.
#include "scene/json_schema.h"

#include "command.h"
#include "console.h"
#include "scene/reference.h"

namespace fieldbake {
namespace {

class SchemaCommand final : public Command {
 public:
  Usage usage() override {
    return {.name = "schema",
            .summary = "Print the JSON Schema of scene files, for editors",
            .fewest_operands = 0,
            .most_operands = 0,
            .options = {{"--markdown", &markdown_, "", "Print the keys as tables for people"}},
            .examples = {"schema > scene.schema.json", "schema --markdown | less"}};
  }

  int run(const std::vector<std::string>&) override {
    print(markdown_ ? scene_reference() : scene_schema());
    return 0;
  }

 private:
  bool markdown_ = false;
};

}  // namespace

CommandPtr schema_command() { return std::make_unique<SchemaCommand>(); }

}  // namespace fieldbake
