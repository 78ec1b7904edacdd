// Any text is either a scene or refused with an Error.
#include "scene/scene.h"

namespace fieldbake {
namespace {

/// The text up to a form feed is the scene. What follows is every file that it includes.
class FilesInMemory final : public SceneFiles {
 public:
  explicit FilesInMemory(std::string_view text) : text_(text) {}

  bool exists(const std::filesystem::path&) override { return true; }
  std::string read(const std::filesystem::path& path, size_t) override {
    const size_t cut = std::min(text_.find('\f'), text_.size());
    return std::string(path == "scene.yaml" ? text_.substr(0, cut)
                                            : text_.substr(std::min(cut + 1, text_.size())));
  }

 private:
  std::string_view text_;
};

}  // namespace
}  // namespace fieldbake

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fieldbake::FilesInMemory files({reinterpret_cast<const char*>(data), size});
  try {
    fieldbake::Scene("scene.yaml", {}, files).at(0.7);
  } catch (const fieldbake::Error&) {
    return 0;
  }
  return 0;
}
