// Fields: what bends rays.
#pragma once

#include <optional>
#include <variant>

#include "scene/placement.h"
#include "scene/values.h"

namespace fieldbake {

enum class RadialShape { kSphere, kBox };
constexpr auto words(RadialShape) { return std::array{"sphere", "box"}; }

enum class Curve { kLinear, kPower, kPolynomial, kExponential };
constexpr auto words(Curve) { return std::array{"linear", "power", "polynomial", "exponential"}; }

enum class Metric { kGrin, kGordon };
constexpr auto words(Metric) { return std::array{"grin", "gordon"}; }

struct RadialField {
  static constexpr const char* kName = "radial";
  RadialShape shape = RadialShape::kSphere;
  Vec3 size{1, 1, 1};
  double inner_radius = 0, outer_radius = 1;
  Curve curve = Curve::kLinear;
  double a = 1, b = 0, c = 0;
  double amplitude = 1;
  Metric metric = Metric::kGrin;
  bool invert = false;
  bool inverse_square = false;
  bool absorb = false;

  void describe(Keys& keys);
};

struct LuneburgField {
  static constexpr const char* kName = "luneburg";
  double radius = 1;

  void describe(Keys& keys);
};

struct FisheyeField {
  static constexpr const char* kName = "fisheye";
  double radius = 1;

  void describe(Keys& keys);
};

struct EatonField {
  static constexpr const char* kName = "eaton";
  double radius = 1;

  void describe(Keys& keys);
};

enum class RodProfile { kParabolic, kSech };
constexpr auto words(RodProfile) { return std::array{"parabolic", "sech"}; }

struct RodField {
  static constexpr const char* kName = "rod";
  double radius = 0, length = 0;
  double n0 = 0, g = 0;
  RodProfile profile = RodProfile::kParabolic;

  void describe(Keys& keys);
};

struct SchwarzschildField {
  static constexpr const char* kName = "schwarzschild";
  static constexpr double kCapture = 0.6;  ///< the radius, in masses, at which a ray is absorbed
  double mass = 0;
  std::optional<double> outer_radius;

  void describe(Keys& keys);
};

struct StratifiedField {
  static constexpr const char* kName = "stratified";
  Vec3 size;
  Ramp<double> profile;

  void describe(Keys& keys);
};

struct GridField {
  static constexpr const char* kName = "grid";
  BakeRef bake;
  double base = 1;
  double strength = 0;

  void describe(Keys& keys);
};

struct FieldSettings {
  Origin origin;
  std::variant<RadialField, LuneburgField, FisheyeField, EatonField, RodField, SchwarzschildField,
               StratifiedField, GridField>
      type;
  Placement placement;

  void describe(Keys& keys);
};

}  // namespace fieldbake
