#include "solve/domain.h"

#include "solve/faces.h"

namespace fieldbake::solve {
namespace {

constexpr uint8_t kClosed = mark::kSolid | mark::kInlet, kNoFluid = kClosed | mark::kOutlet;

/// Whether the face of `low` and `high` is open; `face` holds its cut.
bool is_passable(const Marks& marks, int axis, int face, int low, int high) {
  return !(marks[face] & mark::cut(axis)) && !((marks[low] | marks[high]) & kClosed) &&
         !(marks[low] & marks[high] & mark::kOutlet);
}

void flag_cells(const MacGrid& grid, const Marks& marks, Buffer<uint16_t>& flags) {
  grid.for_each_cell([&](Cell cell, int at) {
    unsigned bits = marks[at] & kNoFluid ? 0 : flag::kFluid | flag::kDeep;
    if (marks[at] & mark::kSolid) bits |= flag::kNearWall;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const int before = at - grid.stride[axis], after = at + grid.stride[axis], last = grid.size[axis] - 1;
      if (cell[axis] > 0 && is_passable(marks, axis, at, before, at)) bits |= flag::low_open(axis);
      if (cell[axis] < last && is_passable(marks, axis, after, at, after)) bits |= flag::high_open(axis);
      if ((marks[at] | marks[after]) & mark::cut(axis)) bits |= flag::kNearWall;
      if (cell[axis] < 2 || cell[axis] > last - 2) bits &= ~unsigned{flag::kDeep};
    }
    flags[at] = uint16_t(bits);
  });
}

void spread_nearness(const MacGrid& grid, Buffer<uint16_t>& flags) {
  if (std::ranges::none_of(flags, [](uint16_t bits) { return bits & flag::kNearWall; })) return;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const Buffer<uint16_t> before = flags;
    grid.for_each_cell([&](Cell cell, int at) {
      const int last = std::min(kWallReach, grid.size[axis] - 1 - cell[axis]);
      for (int by = -std::min(kWallReach, cell[axis]); by <= last; ++by) {
        flags[at] |= before[at + by * grid.stride[axis]] & flag::kNearWall;
      }
    });
  }
}

/// Floods the fluid from `start`. Returns the cells that it reaches, or none if there is a way out.
std::vector<int> sealed_body(const Domain& domain, int start, std::vector<bool>& seen) {
  const MacGrid& grid = domain.grid;
  std::vector<int> cells{start};
  seen[start] = true;
  bool has_way_out = false;
  const auto enter = [&](int from, int axis, int direction) {
    int to = from + direction * grid.stride[axis];
    if (grid.wraps && !domain.is_fluid(to)) to -= direction * grid.size[axis] * grid.stride[axis];
    if (!domain.is_fluid(to)) {
      has_way_out = true;
    } else if (!seen[to]) {
      seen[to] = true;
      cells.push_back(to);
    }
  };
  for (size_t next = 0; next < cells.size(); ++next) {
    const int at = cells[next];
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      if (domain.flags[at] & flag::low_open(axis)) enter(at, axis, -1);
      if (domain.flags[at] & flag::high_open(axis)) enter(at, axis, 1);
    }
  }
  if (has_way_out) return {};
  std::ranges::sort(cells);
  return cells;
}

}  // namespace

Domain::Domain(const MacGrid& cells, const Marks& marks,
               FunctionRef<std::optional<float>(const BorderFace&)> border)
    : grid(cells), flags(cells.array_size, 0) {
  flag_cells(grid, marks, flags);
  spread_nearness(grid, flags);

  for (const BorderFace& side : grid.border()) {
    const auto [axis, inward, face, cell] = side;
    if (!is_fluid(cell) || marks[face] & mark::cut(axis)) continue;
    if (grid.wraps) {
      const int step = inward * grid.stride[axis], across = grid.size[axis] * step;
      if (!is_passable(marks, axis, face + across, cell, cell + across - step)) continue;
    } else {
      const std::optional<float> velocity = border(side);
      if (velocity == 0.0F) continue;
      passages.push_back(side);
      has_passage[axis][inward > 0 ? 0 : 1] = true;
      if (velocity) {
        held.push_back({axis, face, *velocity});
        continue;
      }
    }
    flags[face] |= flag::low_open(axis);
    flags[face - grid.stride[axis]] |= flag::high_open(axis);
  }

  std::vector<bool> seen(grid.array_size);
  for (int at = grid.begin; at < grid.end; ++at) {
    if (!is_fluid(at) || seen[at]) continue;
    if (std::vector<int> body = sealed_body(*this, at, seen); !body.empty())
      sealed.push_back(std::move(body));
  }
}

void Domain::constrain(Velocity& velocity) const {
  stop_closed_faces(*this, velocity);
  for (const auto& [axis, face, speed] : held) velocity[axis][face] = speed;
}

void Domain::let_through(Velocity& velocity, const Velocity& centres, float step, Vec3 ambient) const {
  for (const auto& [axis, inward, face, cell] : passages) {
    velocity[axis][face] = velocity[axis][face + inward * grid.stride[axis]];
    const float entering = float(inward) * centres[axis][cell] * step;
    if (!(entering > 0)) continue;
    for (int component = 0; component < grid.dimensions; ++component) {
      float& speed = velocity[component][component == axis ? face : cell];
      speed = float(ambient[component]) + (speed - float(ambient[component])) / (1 + entering);
    }
  }
}

}  // namespace fieldbake::solve
