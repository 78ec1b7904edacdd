#include "json.h"

#include "console.h"

namespace fieldbake {

void print_json(const Json& document) {
  print(document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

Json json_of(const Error& error) {
  Json list = Json::array();
  for (const auto& [place, message] : error.diagnostics()) {
    list.push_back(
        {{"file", place.file()}, {"line", place.line}, {"column", place.character()}, {"message", message}});
  }
  return list;
}

Json json_of(Vec3 vector) { return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; }

}  // namespace fieldbake
