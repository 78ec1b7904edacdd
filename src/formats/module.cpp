#include "formats/module.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "core/error.h"

namespace fieldbake {

const void* load_module(const std::string& name, std::string_view users) {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  // In the build tree, once installed, and from the build tree's tests.
  for (const char* place : {".", "../lib/fieldbake", ".."}) {
    const std::filesystem::path path = folder / place / (name + ".so");
    if (!std::filesystem::exists(path, error)) continue;
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (const void* symbol = library ? dlsym(library, (name + "_module").c_str()) : nullptr) return symbol;
    throw failure(fmt::format("cannot load what {} need: {}", users, dlerror()));
  }
  throw failure(fmt::format("{} need {}.so, which is neither in {} nor in ../lib/fieldbake from there", users,
                            name, folder.string()));
}

}  // namespace fieldbake
