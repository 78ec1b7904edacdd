// The emitters and receptors of a bake, on its cells.
#pragma once

#include "bake/scalar/layer.h"
#include "bake/scalar/settings.h"

namespace fieldbake::scalar {

/// Which layer a name stands for; with no name, the only one. Throws bad_input at `name`, or else at
/// `location`.
size_t layer_number(const ScalarSettings& bake, const Name* name, const SourceLocation& location);

/// The value for each layer; null where there is none. Throws bad_input if they do not suit the layers.
std::vector<const Track*> values_by_layer(const ScalarSettings& bake, const LayerValues& values,
                                          const SourceLocation& location);

/// One cell of a receptor.
struct Sensor {
  size_t receptor;
  Cell cell;
  int index;
  int64_t fired_at = 0;  ///< the tick or round, from 1; 0 until it fires
};

class Sources {
 public:
  /// With every animated setting read at the frame's time.
  Sources(const ScalarSettings& bake, const GridLayout& layout, const BakeContext& context);
  /// The memory that one may come to need.
  static double most_bytes(const ScalarSettings& bake, const GridLayout& layout, const BakeContext& context);

  /// Reads the animated emitters at `time`; returns whether there are any.
  bool move_to(double time);
  /// What emits into a layer in a tick or round.
  std::vector<Emission> emissions(size_t layer, int64_t tick) const;
  /// Fires the sensors that are within `slack` of their thresholds, as a share, or above them.
  /// Returns whether one of them becomes an emitter.
  bool fire(const std::vector<Layer>& layers, int64_t tick, double slack);
  /// The first tick after `tick` in which something has burnt out, if one is to come.
  std::optional<int64_t> next_burn_out(int64_t tick) const;
  bool watches(size_t layer) const;

  /// Equal digests emit and fire alike, if the emitters are moved to each tick's time.
  Digest digest() const;
  const std::vector<Sensor>& sensors() const { return sensors_; }
  /// Goes on from the sensors of a Sources with the same digest.
  void resume(const std::vector<Sensor>& earlier, int64_t tick);

  /// JSON: {name: {value, fired, tick}}.
  std::string report(const std::vector<Layer>& layers) const;

 private:
  struct Emitting {
    std::vector<const Track*> values;
    std::vector<int> cells;
  };
  struct Watching {
    size_t layer;
    bool has_many_cells;
    std::vector<const Track*> values;  ///< empty if it only reports
    int64_t ticks_alight;
  };
  struct Flame {
    size_t sensor;
    int64_t last_tick;
    std::vector<int> cells;
  };

  std::vector<int> indices_of(const CellSet& cells) const;
  void light(size_t sensor);
  void forget_flames_before(int64_t tick);

  const ScalarSettings& bake_;
  const BakeContext& context_;
  GridLayout layout_;
  Lattice lattice_;
  double time_;
  std::vector<Emitting> emitters_;
  std::vector<Watching> receptors_;
  std::vector<Sensor> sensors_;
  std::vector<size_t> waiting_;  ///< the sensors that have not fired
  std::vector<Flame> flames_;    ///< in the order in which they were lit
};

}  // namespace fieldbake::scalar
