// What a snapshot's paths and refs stand for, once they are read and baked.
#pragma once

#include "core/grid.h"
#include "schema/values.h"

namespace fieldbake {

struct Image;
class Mesh;
struct ModelFile;
struct Prototype;
class SkyMap;

/// Everything lives as long as this does. Errors are bad_input, at the path or ref.
class Assets {
 public:
  virtual GridLayout layout(const BakeRef& ref) const = 0;
  virtual const Grid& grid(const BakeRef& ref) const = 0;
  virtual std::shared_ptr<const Image> image(const InputPath& file) const = 0;
  virtual std::shared_ptr<const SkyMap> sky(const InputPath& file) const = 0;
  virtual const ModelFile& model(const InputPath& file) const = 0;
  /// Some of that model's triangles, with their tree. Null if none of them has any area.
  virtual const Mesh* mesh(const InputPath& file, const Prototype& prototype) const = 0;

 protected:
  ~Assets() = default;
};

/// Throws bad_input unless the bake is 3D, with one channel.
void require_volume(const BakeRef& ref, const Assets& assets);

}  // namespace fieldbake
