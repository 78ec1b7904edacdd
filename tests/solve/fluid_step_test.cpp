// Advection and projection together, against the Taylor-Green vortex: a steady solution of Euler's equations.
#include "simd/maths.h"
#include "solve/advection.h"
#include "solve/faces.h"
#include "solve/projection.h"
#include "support/catch.h"

namespace fieldbake::solve {
namespace {

constexpr int kSide = 64;

/// One vortex in a closed square, at up to a cell a step.
struct Vortex {
  MacGrid grid{GridLayout{.dimensions = 2, .size = {kSide, kSide, 1}, .bounds = {{}, {kSide, kSide, 1}}}};
  Domain domain{grid, Marks(grid.array_size, 0), [](const BorderFace&) { return std::optional(0.0F); }};
  Projection projection{domain};
  Velocity faces = grid.at_rest();

  Vortex() {
    const auto wave = [](double cells) { return maths::sin_cos_turns(cells / (2 * kSide)); };
    grid.for_each_cell([&](Cell cell, int at) {
      faces[0][at] = float(wave(cell[0]).sin * wave(cell[1] + 0.5).cos);
      faces[1][at] = float(-wave(cell[0] + 0.5).cos * wave(cell[1]).sin);
    });
  }

  double energy() const { return kernels().dot(faces[0], faces[0]) + kernels().dot(faces[1], faces[1]); }
};

double energy_kept(Order order) {
  Vortex vortex;
  const double start = vortex.energy();
  Advection advection(vortex.grid, order);
  Velocity centres = vortex.grid.at_rest();
  Vector pressure = vortex.grid.zeros();
  for (int step = 0; step < 128; ++step) {
    centres_from_faces(vortex.grid, vortex.faces, centres);
    advection.trace(centres, 1);
    advection.advect(vortex.domain, vortex.faces);
    vortex.projection.project(vortex.domain, vortex.faces, pressure, 1e-2);
  }
  return vortex.energy() / start;
}

TEST_CASE("a Taylor-Green vortex keeps most of its energy") {
  const double kept = energy_kept(Order::kSecond);
  CHECK(kept > 0.85);
  CHECK(kept < 1);
  CHECK(energy_kept(Order::kFirst) < kept - 0.03);
}

TEST_CASE("projection takes a gradient away and leaves the vortex") {
  Vortex vortex;
  const Velocity expected = vortex.faces;
  const MacGrid& grid = vortex.grid;
  const auto potential = [](Cell cell) { return float((cell[0] * cell[0] + 7 * cell[1]) % 11); };
  grid.for_each_cell([&](Cell cell, int at) {
    for (const int axis : {0, 1}) {
      if (cell[axis] > 0) vortex.faces[axis][at] += potential(cell) - potential(moved(cell, axis, -1));
    }
  });
  REQUIRE(vortex.projection.largest_divergence(vortex.faces) > 1);

  vortex.projection.project_fully(vortex.domain, vortex.faces);
  CHECK(vortex.projection.largest_divergence(vortex.faces) < 1e-5);
  add(vortex.faces, -1, expected);
  CHECK(peak_speed(vortex.domain, vortex.faces) < 1e-4);
}

}  // namespace
}  // namespace fieldbake::solve
