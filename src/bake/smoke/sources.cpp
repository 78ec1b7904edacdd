#include "bake/smoke/sources.h"

#include "bake/scalar/region.h"
#include "simd/maths.h"

namespace fieldbake::fluid {
namespace {

std::optional<Vec3> velocity_of(const SmokeSource& source, const Setup& setup, double time) {
  if (!source.velocity) return std::nullopt;
  return grid_vector(source.velocity->at(time), "velocity", setup.layout, source.provenance.location) *
         setup.cells_a_frame();
}

}  // namespace

void Sources::move_to(const Table<SmokeSource>& settings, double time, const BakeContext& context) {
  placed_.resize(settings.size());
  for (size_t i = 0; i < settings.size(); ++i) {
    const SmokeSource& source = settings[i].value;
    Placed& placed = placed_[i];
    const Digest key = context.key_of(source.provenance).then(source.moves() ? time : 0.0);
    if (std::exchange(placed.key, key) != key) {
      placed.cells.clear();
      scalar::CellSet(source, setup_.layout, time, context).for_each([&](Cell cell) {
        placed.cells.push_back(grid_.index(cell));
      });
    }
    placed.density = float(source.density.at(time)[0]);
    placed.temperature = float(source.temperature.at(time)[0]);
    placed.velocity = velocity_of(source, setup_, time);
  }
}

void Sources::emit(const Domain& domain, Vector& density, Vector& temperature) const {
  for (const Placed& source : placed_) {
    for (const int at : source.cells) {
      if (!domain.is_fluid(at)) continue;
      density[at] = std::max(density[at], source.density);
      if (source.temperature > 0) temperature[at] = std::max(temperature[at], source.temperature);
      if (source.temperature < 0) temperature[at] = std::min(temperature[at], source.temperature);
    }
  }
}

void Sources::blow(const Domain& domain, Velocity& velocity) const {
  for (const Placed& source : placed_) {
    for (int axis = 0; source.velocity && axis < grid_.dimensions; ++axis) {
      for (const int at : source.cells) {
        if (!domain.is_fluid(at)) continue;
        velocity[axis][at] = velocity[axis][at + grid_.stride[axis]] = float((*source.velocity)[axis]);
      }
    }
  }
}

double Sources::widest() const {
  size_t cells = 0;
  for (const Placed& source : placed_) cells = std::max(cells, source.cells.size());
  const Vec3 h = setup_.layout.cell_size();
  const double volume = double(cells) * h.x * h.y * h.z;
  return grid_.dimensions == 3 ? maths::pow(6 / kPi * volume, 1.0 / 3) : std::sqrt(4 / kPi * volume);
}

double speed_from_sources(const SmokeSettings& smoke, const Setup& setup, double time) {
  double speed = 0, heat = 0;
  for (const auto& [name, source] : smoke.sources) {
    speed = std::max(speed, largest(abs(velocity_of(source, setup, time).value_or(Vec3{}))));
    heat = std::max(heat, std::abs(source.temperature.at(time)[0]));
  }
  return speed + heat * (std::abs(smoke.buoyancy) + smoke.turbulence) / setup.fps * setup.cells_a_frame().y;
}

}  // namespace fieldbake::fluid
