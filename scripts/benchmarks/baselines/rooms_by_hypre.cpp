// Solves a steady scalar field with hypre's conjugate gradients, preconditioned by BoomerAMG.
//
//   rooms_by_hypre PLAN OUT [aggressive levels]
//
// PLAN holds "dimensions side", then lines "wall x0 y0 z0 x1 y1 z1" and "emitter x y z value". Walls insulate
// and the border absorbs. OUT gets every cell as a float; the iterations go to standard output.
#include <HYPRE.h>
#include <HYPRE_krylov.h>
#include <HYPRE_parcsr_ls.h>
#include <mpi.h>

#include <array>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

namespace {

constexpr int kWall = -1, kFixed = -2;

/// The grid with a ring of fixed zeros around it.
struct Plan {
  int dimensions = 0, side = 0, unknowns = 0;
  std::vector<int> rows;  ///< each cell's row of the matrix, or kWall, or kFixed
  std::vector<double> values;

  int step(int x, int y, int z) const { return (z * (side + 2) + y) * (side + 2) + x; }
  int index(int x, int y, int z) const { return step(x + 1, y + 1, z + dimensions - 2); }

  template <class Visit>
  void for_each_in(std::array<int, 6> box, Visit visit) const {
    for (int z = box[2]; z < box[5]; ++z) {
      for (int y = box[1]; y < box[4]; ++y) {
        for (int x = box[0]; x < box[3]; ++x) visit(index(x, y, z));
      }
    }
  }

  template <class Visit>
  void for_each_cell(Visit visit) const {
    for_each_in({0, 0, 0, side, side, dimensions == 3 ? side : 1}, visit);
  }
};

Plan read_plan(const char* path) {
  std::ifstream text(path);
  Plan plan;
  text >> plan.dimensions >> plan.side;
  plan.rows.assign(plan.step(0, 0, plan.dimensions == 3 ? plan.side + 2 : 1), kFixed);
  plan.values.assign(plan.rows.size(), 0);
  plan.for_each_cell([&](int cell) { plan.rows[cell] = 0; });
  std::array<int, 6> at{};
  for (std::string kind; text >> kind >> at[0] >> at[1] >> at[2];) {
    if (kind == "wall") {
      text >> at[3] >> at[4] >> at[5];
      plan.for_each_in(at, [&](int cell) { plan.rows[cell] = kWall; });
    } else {
      plan.rows[plan.index(at[0], at[1], at[2])] = kFixed;
      text >> plan.values[plan.index(at[0], at[1], at[2])];
    }
  }
  plan.for_each_cell([&](int cell) {
    if (plan.rows[cell] == 0) plan.rows[cell] = plan.unknowns++;
  });
  return plan;
}

struct Link {
  int step;
  double weight;
  std::vector<int> block;  ///< the steps to the cells in which a wall cuts it
};

std::vector<Link> links_of(const Plan& plan) {
  const std::array<double, 4> weights = plan.dimensions == 3 ? std::array{0.0, 9.0 / 98, 3.0 / 98, 1.0 / 98}
                                                             : std::array{0.0, 3.0 / 16, 1.0 / 16, 0.0};
  std::vector<Link> links;
  for (int code = 0; code < 27; ++code) {
    const int x = code % 3 - 1, y = code / 3 % 3 - 1, z = code / 9 - 1, axes = x * x + y * y + z * z;
    if (axes == 0 || (z != 0 && plan.dimensions == 2)) continue;
    Link& link = links.emplace_back(Link{plan.step(x, y, z), weights[axes], {}});
    for (int corner = 1; corner < 8; ++corner) {
      if ((corner & ~(x * x | y * y << 1 | z * z << 2)) != 0) continue;
      link.block.push_back(plan.step(corner & 1 ? x : 0, corner & 2 ? y : 0, corner & 4 ? z : 0));
    }
  }
  return links;
}

HYPRE_ParCSRMatrix assemble(const Plan& plan, std::vector<double>& right_side) {
  const std::vector<Link> links = links_of(plan);
  HYPRE_IJMatrix matrix;
  HYPRE_IJMatrixCreate(MPI_COMM_WORLD, 0, plan.unknowns - 1, 0, plan.unknowns - 1, &matrix);
  HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
  const std::vector<int> most(plan.unknowns, int(links.size()) + 1), none(plan.unknowns, 0);
  std::vector<int> sizes = most;
  const auto is_cut = [&](int cell, const Link& link) {
    bool cut = false;
    for (const int step : link.block) cut |= plan.rows[cell + step] == kWall;
    return cut;
  };
  // With exact row sizes, hypre writes straight into its final arrays.
  plan.for_each_cell([&](int cell) {
    if (plan.rows[cell] < 0) return;
    for (const Link& link : links)
      sizes[plan.rows[cell]] -= is_cut(cell, link) || plan.rows[cell + link.step] < 0;
  });
  HYPRE_IJMatrixSetDiagOffdSizes(matrix, sizes.data(), none.data());
  HYPRE_IJMatrixInitialize(matrix);
  plan.for_each_cell([&](int cell) {
    int row = plan.rows[cell], count = 1;
    if (row < 0) return;
    int columns[27] = {row};
    double entries[27] = {};
    const bool is_whole = sizes[row] == most[row];
    for (const Link& link : links) {
      if (!is_whole && is_cut(cell, link)) continue;
      entries[0] += link.weight;
      if (plan.rows[cell + link.step] == kFixed) {
        right_side[row] += link.weight * plan.values[cell + link.step];
      } else {
        columns[count] = plan.rows[cell + link.step];
        entries[count++] = -link.weight;
      }
    }
    HYPRE_IJMatrixSetValues(matrix, 1, &count, &row, columns, entries);
  });
  HYPRE_IJMatrixAssemble(matrix);
  void* object;
  HYPRE_IJMatrixGetObject(matrix, &object);
  return static_cast<HYPRE_ParCSRMatrix>(object);
}

struct Vector {
  HYPRE_IJVector handle;
  HYPRE_ParVector object;

  Vector(const std::vector<int>& rows, const std::vector<double>& values) {
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, 0, int(rows.size()) - 1, &handle);
    HYPRE_IJVectorSetObjectType(handle, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(handle);
    HYPRE_IJVectorSetValues(handle, int(rows.size()), rows.data(), values.data());
    HYPRE_IJVectorAssemble(handle);
    HYPRE_IJVectorGetObject(handle, reinterpret_cast<void**>(&object));
  }
};

}  // namespace

int main(int count, char** arguments) {
  if (count < 3) return 2;
  MPI_Init(&count, &arguments);
  HYPRE_Init();
  const Plan plan = read_plan(arguments[1]);
  std::vector<double> right_side(plan.unknowns), solution(plan.unknowns);
  std::vector<int> rows(plan.unknowns);
  std::iota(rows.begin(), rows.end(), 0);
  const HYPRE_ParCSRMatrix a = assemble(plan, right_side);
  const Vector b(rows, right_side), x(rows, solution);

  HYPRE_Solver solver, multigrid;
  HYPRE_BoomerAMGCreate(&multigrid);
  HYPRE_BoomerAMGSetTol(multigrid, 0);
  HYPRE_BoomerAMGSetMaxIter(multigrid, 1);
  HYPRE_BoomerAMGSetAggNumLevels(multigrid, count > 3 ? std::stoi(arguments[3]) : 0);
  HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &solver);
  HYPRE_ParCSRPCGSetTol(solver, 1e-8);
  HYPRE_ParCSRPCGSetTwoNorm(solver, 1);
  HYPRE_ParCSRPCGSetPrecond(solver, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, multigrid);
  HYPRE_ParCSRPCGSetup(solver, a, b.object, x.object);
  if (HYPRE_ParCSRPCGSolve(solver, a, b.object, x.object) != 0) return 3;
  int iterations;
  HYPRE_ParCSRPCGGetNumIterations(solver, &iterations);
  std::printf("%d\n", iterations);

  HYPRE_IJVectorGetValues(x.handle, plan.unknowns, rows.data(), solution.data());
  std::vector<float> cells;
  plan.for_each_cell([&](int cell) {
    cells.push_back(float(plan.rows[cell] < 0 ? plan.values[cell] : solution[plan.rows[cell]]));
  });
  std::ofstream(arguments[2], std::ios::binary)
      .write(reinterpret_cast<const char*>(cells.data()), std::streamsize(cells.size() * sizeof(float)));
  MPI_Finalize();
}
