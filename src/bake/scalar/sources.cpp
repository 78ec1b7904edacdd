#include "bake/scalar/sources.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include "bake/states.h"

#include "core/text.h"

namespace fieldbake::scalar {
namespace {

constexpr int64_t kForEver = 2 * ScalarSettings::kMostTicks;
constexpr double kBytesAnEmitterCell = 4, kBytesAReceptorCell = 200;

/// With the cells that it may come to emit in.
double bytes_a_cell(const Receptor& receptor, const GridLayout& layout) {
  const double across = 1 + 2 * (receptor.becomes ? receptor.becomes->radius : 0) / layout.cell_size().x;
  const Vec3 flame = min(Vec3::all(across), layout.counts());
  return kBytesAReceptorCell + flame.x * flame.y * flame.z * kBytesAnEmitterCell;
}

}  // namespace

size_t layer_number(const ScalarSettings& bake, const Name* name, const SourceLocation& location) {
  const std::vector<std::string> names = names_in(bake.layers);
  if (!name) {
    if (names.size() <= 1) return 0;
    throw bad_input(location, "this bake has several layers, so this must name one: " + join(names));
  }
  const auto found = std::find(names.begin(), names.end(), name->text);
  if (found != names.end()) return found - names.begin();
  throw bad_input(name->location, fmt::format("there is no layer '{}'{}", name->text,
                                              names.empty() ? ": this bake has no 'layers'"
                                                            : did_you_mean(name->text, names)));
}

std::vector<const Track*> values_by_layer(const ScalarSettings& bake, const LayerValues& values,
                                          const SourceLocation& location) {
  std::vector<const Track*> tracks(std::max<size_t>(bake.layers.size(), 1));
  if (const auto* table = std::get_if<Table<Track>>(&values)) {
    for (const auto& [name, value] : *table) tracks[layer_number(bake, &name, location)] = &value;
  } else if (tracks.size() == 1) {
    tracks[0] = &std::get<Track>(values);
  } else {
    throw bad_input(location,
                    fmt::format("this bake has several layers, so 'value' must name them, as in {{{}: 1}}",
                                bake.layers[0].name.text));
  }
  return tracks;
}

Sources::Sources(const ScalarSettings& bake, const GridLayout& layout, const BakeContext& context)
    : bake_(bake), context_(context), layout_(layout), lattice_(layout), time_(context.time()) {
  for (const auto& [name, emitter] : bake.emitters) {
    emitters_.push_back({values_by_layer(bake, emitter.value, name.location),
                         indices_of(CellSet(emitter, layout, time_, context))});
  }
  for (const auto& [name, receptor] : bake.receptors) {
    const size_t first = sensors_.size();
    CellSet(receptor, layout, time_, context).for_each([&](Cell cell) {
      sensors_.push_back({receptors_.size(), cell, lattice_.index(cell)});
    });
    Watching watching{layer_number(bake, receptor.layer ? &*receptor.layer : nullptr, name.location),
                      sensors_.size() > first + 1};
    if (const std::optional<Becomes>& becomes = receptor.becomes) {
      watching.values = values_by_layer(bake, becomes->value, name.location);
      const double ticks = std::floor(becomes->lasts.value_or(kInfinity) * bake.tick_rate + 0.5);
      watching.ticks_alight = int64_t(std::min<double>(ticks, kForEver));
    }
    receptors_.push_back(std::move(watching));
  }
  waiting_.resize(sensors_.size());
  std::iota(waiting_.begin(), waiting_.end(), 0);
}

double Sources::most_bytes(const ScalarSettings& bake, const GridLayout& layout, const BakeContext& context) {
  const auto most_cells = [&](const Region& region) {
    const CellSet cells(region, layout, context.time(), context);
    if (!region.image) return cells.most_cells();
    // A mask's box is the whole grid, however little of it is marked.
    double count = 0;
    cells.for_each([&](Cell) { ++count; });
    return count;
  };
  double bytes = 0;
  for (const auto& [name, emitter] : bake.emitters) bytes += most_cells(emitter) * kBytesAnEmitterCell;
  for (const auto& [name, receptor] : bake.receptors) {
    bytes += most_cells(receptor) * bytes_a_cell(receptor, layout);
  }
  return bytes;
}

std::vector<int> Sources::indices_of(const CellSet& cells) const {
  std::vector<int> indices;
  cells.for_each([&](Cell cell) { indices.push_back(lattice_.index(cell)); });
  return indices;
}

bool Sources::move_to(double time) {
  time_ = time;
  bool any = false;
  for (size_t e = 0; e < emitters_.size(); ++e) {
    const Emitter& emitter = bake_.emitters[e].value;
    if (emitter.moves()) emitters_[e].cells = indices_of(CellSet(emitter, layout_, time, context_));
    any = any || emitter.moves() || moves(emitter.value);
  }
  return any || std::any_of(bake_.receptors.begin(), bake_.receptors.end(), [](const Entry<Receptor>& entry) {
           return entry.value.becomes && moves(entry.value.becomes->value);
         });
}

std::vector<Emission> Sources::emissions(size_t layer, int64_t tick) const {
  std::vector<Emission> all;
  for (const Emitting& emitter : emitters_) {
    if (const Track* value = emitter.values[layer]) all.push_back({emitter.cells, value->at(time_)[0]});
  }
  for (const Flame& flame : flames_) {
    const Track* value = receptors_[sensors_[flame.sensor].receptor].values[layer];
    if (value && tick <= flame.last_tick) all.push_back({flame.cells, value->at(time_)[0]});
  }
  return all;
}

void Sources::light(size_t sensor) {
  const auto& [number, cell, index, fired_at] = sensors_[sensor];
  const Receptor& receptor = bake_.receptors[number].value;
  if (!receptor.becomes) return;
  const Vec3 centre = receptor.position && !receptor.radius
                          ? grid_point(receptor.position->at(context_.time()), layout_)
                          : layout_.centre(cell[0], cell[1], cell[2]);
  flames_.push_back({sensor, fired_at + receptors_[number].ticks_alight,
                     indices_of(CellSet(centre, receptor.becomes->radius, layout_))});
}

void Sources::forget_flames_before(int64_t tick) {
  std::erase_if(flames_, [&](const Flame& flame) { return flame.last_tick < tick; });
}

bool Sources::fire(const std::vector<Layer>& layers, int64_t tick, double slack) {
  forget_flames_before(tick);
  const size_t alight = flames_.size();
  size_t still_waiting = 0;
  for (const size_t s : waiting_) {
    Sensor& sensor = sensors_[s];
    const double threshold = bake_.receptors[sensor.receptor].value.threshold;
    if (layers[receptors_[sensor.receptor].layer].values[sensor.index] >=
        threshold - slack * std::abs(threshold)) {
      sensor.fired_at = tick;
      light(s);
    } else {
      waiting_[still_waiting++] = s;
    }
  }
  waiting_.resize(still_waiting);
  return flames_.size() > alight;
}

std::optional<int64_t> Sources::next_burn_out(int64_t tick) const {
  int64_t last = kForEver;
  for (const Flame& flame : flames_) {
    if (flame.last_tick >= tick) last = std::min(last, flame.last_tick);
  }
  return last < kForEver ? std::optional(last + 1) : std::nullopt;
}

bool Sources::watches(size_t layer) const {
  return std::any_of(receptors_.begin(), receptors_.end(),
                     [&](const Watching& receptor) { return receptor.layer == layer; });
}

Digest Sources::digest() const {
  Digest digest = key_of(layout_).then(bake_.tick_rate);
  for (size_t e = 0; e < emitters_.size(); ++e) {
    const Emitter& emitter = bake_.emitters[e].value;
    digest = digest.then(emitter.provenance.digest);
    if (!emitter.moves()) digest = digest.then(bytes_of(emitters_[e].cells));
  }
  for (const auto& [name, receptor] : bake_.receptors) {
    digest = digest.then(receptor.provenance.digest);
    if (receptor.position)
      digest = digest.then(bytes_of(std::array{receptor.position->at(context_.time()).values}));
  }
  for (const Sensor& sensor : sensors_) digest = digest.then(sensor.receptor << 32 | size_t(sensor.index));
  return digest;
}

void Sources::resume(const std::vector<Sensor>& earlier, int64_t tick) {
  sensors_ = earlier;
  const auto fired = std::stable_partition(waiting_.begin(), waiting_.end(),
                                           [&](size_t s) { return sensors_[s].fired_at == 0; });
  // Values add in the order of the flames, so that must be the one of an unbroken run.
  std::stable_sort(fired, waiting_.end(),
                   [&](size_t a, size_t b) { return sensors_[a].fired_at < sensors_[b].fired_at; });
  std::for_each(fired, waiting_.end(), [&](size_t s) {
    if (sensors_[s].fired_at + receptors_[sensors_[s].receptor].ticks_alight >= tick) light(s);
  });
  waiting_.erase(fired, waiting_.end());
}

std::string Sources::report(const std::vector<Layer>& layers) const {
  std::string json = "{";
  for (const Sensor& sensor : sensors_) {
    const Watching& receptor = receptors_[sensor.receptor];
    std::string name = bake_.receptors[sensor.receptor].name.text;
    for (int axis = 0; receptor.has_many_cells && axis < layout_.dimensions; ++axis) {
      name += fmt::format(".{}", sensor.cell[axis]);
    }
    json +=
        fmt::format("{}\n  {}: {{\"value\": {}, \"fired\": {}, \"tick\": {}}}", json.size() > 1 ? "," : "",
                    nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
                    layers[receptor.layer].values[sensor.index], sensor.fired_at > 0,
                    sensor.fired_at > 0 ? std::to_string(sensor.fired_at) : "null");
  }
  return json + "\n}\n";
}

}  // namespace fieldbake::scalar
