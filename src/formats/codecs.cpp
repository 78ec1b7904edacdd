#include "formats/codecs.h"

#include "formats/module.h"

namespace fieldbake {

const Codecs& codecs() {
  static const Codecs& loaded =
      *static_cast<const Codecs*>(load_module("fieldbake_codecs", "Draco, meshopt and WebP"));
  return loaded;
}

}  // namespace fieldbake
