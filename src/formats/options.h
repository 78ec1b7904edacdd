// The choices that a scene can make about a file it writes or reads.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/color.h"
#include "core/vec.h"

namespace fieldbake {

enum class Precision { kHalf, kFloat };
constexpr auto words(Precision) { return std::array{"half", "float"}; }

enum class Compression { kZip, kPiz, kNone };
constexpr auto words(Compression) { return std::array{"zip", "piz", "none"}; }

/// An engine's coordinate system.
enum class Axes { kYUp, kUnity, kUnreal, kBlender };
constexpr auto words(Axes) { return std::array{"y-up", "unity", "unreal", "blender"}; }

struct Interval {
  double low = 0, high = 1;
};

/// The plane at right angles to one of the scene's axes.
struct Slice {
  int axis = 2;
  double at = 0;  ///< metres
};

/// How a grid is laid out in its file.
struct GridOptions {
  Precision precision = Precision::kFloat;
  Compression compression = Compression::kZip;
  std::optional<Axes> axes;  ///< by default, those of the engine that the format is for
  bool flip_y = false;
  std::optional<int> columns;     ///< of an atlas
  std::optional<Interval> range;  ///< the values that a PNG's black and white stand for
  int bits = 8;                   ///< of a PNG
  std::optional<ColorMap> colormap;
  bool preview = false;             ///< a picture for people in place of data
  std::optional<Slice> slice;       ///< that a preview shows
  std::optional<std::string> name;  ///< of the grid in a .vdb
};

}  // namespace fieldbake
