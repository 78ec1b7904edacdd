// The settings of `type: scalar`: light, heat or scent that spreads from cell to cell.
#pragma once

#include <optional>
#include <variant>

#include "core/color.h"
#include "formats/options.h"
#include "schema/values.h"

namespace fieldbake {

class Keys;

struct MovingBox {
  Track min, max;

  void describe(Keys& keys);
};

/// Some of a grid's cells. Exactly one of `position`, `box`, `image` and `object` is set.
struct Region {
  Provenance provenance;
  std::optional<Track> position, radius;
  std::optional<MovingBox> box;
  std::optional<InputPath> image;
  bool invert = false;
  std::optional<Color> color;
  std::optional<ObjectName> object;

  bool moves() const;
  void describe(Keys& keys);
};

struct Wall : Region {
  std::variant<bool, std::vector<Name>> absorb = false;

  void describe(Keys& keys);
};

/// One number, or a number for each layer that it names.
using LayerValues = std::variant<Track, Table<Track>>;

bool moves(const LayerValues& values);

struct Emitter : Region {
  LayerValues value;

  void describe(Keys& keys);
};

/// The emitter that a receptor turns into.
struct Becomes {
  Provenance provenance;
  LayerValues value;
  double radius = 0;
  std::optional<double> lasts;

  void describe(Keys& keys);
};

struct Receptor : Region {
  std::optional<Name> layer;
  double threshold = 1;
  std::optional<Becomes> becomes;

  void describe(Keys& keys);
};

enum class Border { kAbsorb, kInsulate, kWrap };
constexpr auto words(Border) { return std::array{"absorb", "insulate", "wrap"}; }

/// What a layer leaves out, it takes from the bake.
struct LayerSettings {
  std::optional<Interval> clamp;
  std::optional<double> decay_length, ambient;
  std::optional<BakeRef> conductivity;
  std::optional<Border> border;

  void describe(Keys& keys);
};

enum class ScalarMode { kSteady, kTicks };
constexpr auto words(ScalarMode) { return std::array{"steady", "ticks"}; }

enum class TickUntil { kSettle, kTime };
constexpr auto words(TickUntil) { return std::array{"settle", "time"}; }

struct ScalarSettings {
  static constexpr int64_t kMostTicks = 1'000'000'000;

  ScalarMode mode = ScalarMode::kSteady;
  Table<LayerSettings> layers;
  LayerSettings all_layers;
  std::vector<Wall> walls;
  Table<Emitter> emitters;
  Table<Receptor> receptors;
  double tolerance = 1e-8;
  int max_iterations = 500;
  std::optional<std::variant<int64_t, TickUntil>> ticks;
  double tick_rate = 50;
  double epsilon = 0.001;
  std::optional<int64_t> max_ticks;

  /// Whether the ticks keep pace with the frames.
  bool follows_time() const;
  /// Every layer with the bake's settings filled in. Without `layers` there is one, whose name is empty.
  Table<LayerSettings> resolved_layers() const;
  void describe(Keys& keys);
};

}  // namespace fieldbake
