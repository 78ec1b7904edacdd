#include "formats/json_nesting.h"

#include "core/error.h"

namespace fieldbake {

void check_json_nesting(std::string_view text) {
  bool in_string = false;
  for (size_t i = 0, depth = 0; i < text.size(); ++i) {
    const char byte = text[i];
    if (byte == '\\') ++i;
    if (byte == '"') in_string = !in_string;
    if (in_string) continue;
    if ((byte == ']' || byte == '}') && depth > 0) --depth;
    if ((byte == '[' || byte == '{') && ++depth > 64)
      throw bad_input("JSON nests deeper than the limit of 64");
  }
}

}  // namespace fieldbake
