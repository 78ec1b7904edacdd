// Between a bake's grids and the arrays that fluids are solved on.
#pragma once

#include "bake/bake.h"
#include "solve/domain.h"

namespace fieldbake::fluid {

using solve::Domain, solve::MacGrid, solve::Marks, solve::Vector, solve::Velocity;

/// Throws bad_input unless a fluid can be solved on these cells.
void check_cells(const GridLayout& layout, const SourceLocation& location);

/// A vector along the grid's own axes; on a 2D grid, three numbers are one in the world. Throws bad_input if
/// there are too few.
Vec3 grid_vector(const Tuple& vector, std::string_view key, const GridLayout& layout,
                 const SourceLocation& location);

/// The vectors of any grid at the centres of the cells of `layout`, times `scale`.
Velocity sample_vectors(const Grid& vectors, const GridLayout& layout, Vec3 scale);

/// The velocity at the centres, times `scale`, and 0 in solid cells.
Grid vector_grid(const Velocity& centres, const Marks& marks, const GridLayout& layout, Vec3 scale);
Grid scalar_grid(const Vector& values, const GridLayout& layout);
/// 1 in solid cells and in those just past a cut through the fluid, and else 0.
Grid wall_grid(const Marks& marks, const GridLayout& layout);

}  // namespace fieldbake::fluid
