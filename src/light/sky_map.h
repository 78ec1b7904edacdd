// Where in a latitude-longitude image the light is.
#pragma once

#include "formats/image/image.h"
#include "light/distribution.h"

namespace fieldbake {

/// The cells of a coarser map, by their light. Only what stands above the mean counts, since bounces find the
/// rest (Karlík et al., "MIS Compensation", 2019); so an even sky is not sampled, and adds no noise at all.
class SkyMap {
 public:
  explicit SkyMap(const Image& image);

  bool is_sampled() const { return !cells_of_row_.empty(); }
  int columns() const { return columns_; }
  int rows() const { return rows_; }
  const Distribution& row_distribution() const { return row_distribution_; }
  const Distribution& cells_of_row(int row) const { return cells_of_row_[row]; }

 private:
  int columns_, rows_;
  Distribution row_distribution_;
  std::vector<Distribution> cells_of_row_;
};

}  // namespace fieldbake
