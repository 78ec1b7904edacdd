#include "bake/scalar/settings.h"

#include <fmt/core.h>

#include "schema/keys.h"

namespace fieldbake {

void MovingBox::describe(Keys& keys) {
  keys.add("min", min, "The lowest corner.").required().count(2, 3);
  keys.add("max", max, "The highest corner.").required().count(2, 3);
  keys.add_rule([this](Review& review) {
    const Tuple low = min.at(0), high = max.at(0);
    if (low.count != high.count) return review.reject("max", "'min' and 'max' need as many numbers each");
    if (!min.moves() && !max.moves() && smallest(high.values - low.values) < 0) {
      review.reject("max", "'max' must not be below 'min' on any axis");
    }
  });
}

bool Region::moves() const {
  return (position && position->moves()) || (radius && radius->moves()) ||
         (box && (box->min.moves() || box->max.moves()));
}

void Region::describe(Keys& keys) {
  keys.add("position", position, "The cell at this point.").count(2, 3);
  keys.add("radius", radius, "Adds the cells whose centres are this near `position`.")
      .count(1, 1)
      .at_least(0);
  keys.add("box", box, "The cells whose centres are in this box.");
  keys.add("image", image, "The cells where this mask, stretched over a 2D grid, is brighter than half.");
  keys.add("invert", invert, "Takes the mask's other pixels.");
  keys.add("color", color, "Takes the mask's pixels of this colour, in place of the bright ones.");
  keys.add("object", object, "The cells whose centres are inside this object.");
  keys.add_rule([this](Review& review) {
    const char* shape = nullptr;
    for (const char* key : {"position", "box", "image", "object"}) {
      if (!review.has(key)) continue;
      if (shape) review.reject(key, fmt::format("a region takes '{}' or '{}', but not both", shape, key));
      shape = key;
    }
    if (!shape) return review.reject("position", "a region needs 'position', 'box', 'image' or 'object'");
    if (radius && !position) review.reject("radius", "'radius' needs 'position'");
    if (invert && !image) review.reject("invert", "'invert' needs 'image'");
    if (color && !image) review.reject("color", "'color' needs 'image'");
  });
}

void Wall::describe(Keys& keys) {
  Region::describe(keys);
  keys.add("absorb", absorb, "Drains every layer, or the layers listed, in place of insulating.");
}

bool moves(const LayerValues& values) {
  return match(
      values, [](const Track& value) { return value.moves(); },
      [](const Table<Track>& table) {
        return std::any_of(table.begin(), table.end(), [](const auto& entry) { return entry.value.moves(); });
      });
}

void Emitter::describe(Keys& keys) {
  Region::describe(keys);
  keys.add("value", value, "What its cells hold: a number, or {layer: number, ...}.").required().count(1, 1);
}

void Becomes::describe(Keys& keys) {
  keys.add("value", value, "What it emits: a number, or {layer: number, ...}.").required().count(1, 1);
  keys.add("radius", radius, "Also emits in the cells whose centres are this near.").at_least(0);
  keys.add("lasts", lasts, "Seconds until it burns out, with `mode: ticks`.")
      .at_least(0)
      .by_default("for ever");
}

void Receptor::describe(Keys& keys) {
  Region::describe(keys);
  keys.add("layer", layer, "The layer that it watches, where there are several.");
  keys.add("threshold", threshold, "It fires, once, when its cell reaches this value.");
  keys.add("becomes", becomes, "The emitter that it turns into; without this it only reports.");
}

void LayerSettings::describe(Keys& keys) {
  keys.add("clamp", clamp, "Limits on the sum of the emitters in a cell: [low, high].");
  keys.add("decay_length", decay_length, "The distance in which a flat front falls to 1/e.").above(0);
  keys.add("ambient", ambient, "Added to the value in the part `.opacity`.").by_default("0");
  keys.add("conductivity", conductivity, "A one-channel bake, not negative: how well each cell conducts.");
  keys.add("border", border, "What happens at the edge of the grid.").by_default("absorb");
  keys.add_rule([this](Review& review) {
    if (clamp && clamp->low > clamp->high) review.reject("clamp", "'clamp' is [low, high], in that order");
  });
}

bool ScalarSettings::follows_time() const {
  const TickUntil* until = ticks ? std::get_if<TickUntil>(&*ticks) : nullptr;
  return mode == ScalarMode::kTicks && until && *until == TickUntil::kTime;
}

Table<LayerSettings> ScalarSettings::resolved_layers() const {
  if (layers.empty()) return {{Name{}, all_layers}};
  Table<LayerSettings> resolved = layers;
  for (auto& [name, layer] : resolved) {
    if (!layer.clamp) layer.clamp = all_layers.clamp;
    if (!layer.decay_length) layer.decay_length = all_layers.decay_length;
    if (!layer.ambient) layer.ambient = all_layers.ambient;
    if (!layer.conductivity) layer.conductivity = all_layers.conductivity;
    if (!layer.border) layer.border = all_layers.border;
  }
  return resolved;
}

void ScalarSettings::describe(Keys& keys) {
  keys.add("mode", mode, "Solves for the fixed point, or applies the rule tick by tick.");
  keys.add("layers", layers, "Fields on the same grid, by name.").by_default("one, without a name");
  all_layers.describe(keys);
  keys.add("walls", walls, "Regions that hold 0 and stop the spread.");
  keys.add("emitters", emitters, "Regions that are held at a value, by name.");
  keys.add("receptors", receptors, "Regions whose cells fire at a threshold, by name.");
  keys.add("tolerance", tolerance, "The relative residual of a steady state.").above(0).below(1);
  keys.add("max_iterations", max_iterations, "The steady solver gives up after this many.").within(1, 1e6);
  keys.add("ticks", ticks, "How many: a count, until nothing changes, or the frame's time x `tick_rate`.")
      .within(0, kMostTicks)
      .by_default("settle");
  keys.add("tick_rate", tick_rate, "Ticks a second.").above(0);
  keys.add("epsilon", epsilon, "A tick makes values this near 0 into 0.").at_least(0);
  keys.add("max_ticks", max_ticks, "`settle` gives up after this many.")
      .within(1, kMostTicks)
      .by_default("2 million, or fewer on a large grid");
}

}  // namespace fieldbake
