#include "light/sky_map.h"

#include "core/color.h"
#include "core/parallel.h"
#include "material/texels.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

constexpr int kMostColumns = 1024;
/// The least share of the light that must stand above the mean, for sampling it to be worth a ray.
constexpr double kLeastExcess = 0.2;

struct Share {
  int texel;
  double weight;
};

/// Along one axis, how much of each texel's tent filter falls in each cell.
std::vector<std::vector<Share>> footprints(int texels, int cells, bool wraps) {
  const auto tent_up_to = [](double x) {
    x = std::clamp(x, -1.0, 1.0);
    return x - x * std::abs(x) / 2;
  };
  std::vector<std::vector<Share>> shares(cells);
  for (int cell = 0; cell < cells; ++cell) {
    const double from = double(cell) * texels / cells - 0.5, to = (cell + 1.0) * texels / cells - 0.5;
    for (int texel = int(std::floor(from)); texel < to + 1; ++texel) {
      shares[cell].push_back({wraps ? (texel + texels) % texels : std::clamp(texel, 0, texels - 1),
                              tent_up_to(to - texel) - tent_up_to(from - texel)});
    }
  }
  return shares;
}

/// The luminance of each cell, row by row.
std::vector<double> shrink(const Texels& texels, int columns, int rows) {
  const auto across = footprints(texels.width(), columns, true),
             down = footprints(texels.height(), rows, false);
  std::vector<double> cells(size_t(columns) * rows);
  parallel_for(rows, 8, [&](size_t begin, size_t end) {
    std::vector<double> line(texels.width());
    for (size_t j = begin; j < end; ++j) {
      std::ranges::fill(line, 0);
      for (const Share& row : down[j]) {
        for (int x = 0; x < texels.width(); ++x)
          line[x] += row.weight * luminance(max(widen(texels.at(x, row.texel)), {}));
      }
      for (int i = 0; i < columns; ++i) {
        for (const Share& column : across[i]) cells[j * columns + i] += column.weight * line[column.texel];
      }
    }
  });
  return cells;
}

}  // namespace

SkyMap::SkyMap(const Image& image)
    : columns_(std::min(image.width, kMostColumns)), rows_(std::min(image.height, kMostColumns / 2)) {
  std::vector<double> cells = shrink(Texels(image), columns_, rows_), areas(rows_);
  for (int j = 0; j < rows_; ++j) areas[j] = maths::sin_cos_turns((j + 0.5) / rows_ / 2).sin;
  double light = 0, area = 0;
  for (int j = 0; j < rows_; ++j) {
    for (const double cell : std::span(cells).subspan(size_t(j) * columns_, columns_))
      light += cell * areas[j];
    area += areas[j] * columns_;
  }

  std::vector<double> row_weights(rows_);
  for (int j = 0; j < rows_; ++j) {
    const std::span row = std::span(cells).subspan(size_t(j) * columns_, columns_);
    for (double& cell : row) cell = std::max(cell - light / area, 0.0);
    row_weights[j] = cells_of_row_.emplace_back(row).total_weight() * areas[j];
  }
  row_distribution_ = Distribution(row_weights);
  if (!(row_distribution_.total_weight() > kLeastExcess * light)) cells_of_row_ = {};
}

}  // namespace fieldbake
