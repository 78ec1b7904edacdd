// Bakes: grids computed before the picture.
#pragma once

#include <optional>
#include <variant>

#include "core/grid.h"
#include "formats/options.h"
#include "scene/noise_bake.h"
#include "scene/scalar_bake.h"
#include "scene/values.h"

namespace fieldbake {

class Keys;

/// Two corners, each with as many numbers as the grid has axes.
struct Bounds {
  Tuple min, max;

  /// In 2D, z runs from 0 to 1.
  Box box() const;
  void describe(Keys& keys);
};

struct DistanceBake {
  static constexpr const char* kName = "distance";
  std::vector<ObjectName> objects;

  void describe(Keys& keys);
};

struct FileBake {
  static constexpr const char* kName = "file";
  InputPath path;
  std::optional<Axes> axes;
  bool flip_y = false;
  std::optional<int> columns;
  std::optional<Interval> range;
  std::vector<std::string> channels;
  std::optional<std::string> name;
  bool tile = false;

  void describe(Keys& keys);
};

struct AdvectBake {
  static constexpr const char* kName = "advect";
  BakeRef bake, by;
  double duration = 0;
  bool trail = true;

  void describe(Keys& keys);
};

struct Bake {
  Origin origin;
  std::variant<NoiseBake, CurlBake, ScalarBake, AdvectBake, DistanceBake, FileBake> type;
  std::optional<Tuple> size;
  std::optional<Bounds> bounds;
  std::optional<Plane> plane;
  Ramp<double> remap;
  std::optional<BakeRef> modulate;

  void describe(Keys& keys);
};

}  // namespace fieldbake
