// The picture of an `image` region, stretched over a 2D grid.
#pragma once

#include "bake/bake.h"
#include "bake/scalar/settings.h"

namespace fieldbake::scalar {

/// Along x and y.
using Pixel = std::array<int, 2>;

class ImageMask {
 public:
  /// Throws bad_input if the picture cannot be read.
  ImageMask(const Region& region, const GridLayout& layout, const BakeContext& context);

  /// Whether the pixel under this cell's centre is marked.
  bool holds(int i, int j) const;
  /// A pixel of the first dot or line that falls between the cells' centres. The edges and corners of what
  /// the cells do hold are not counted.
  std::optional<Pixel> first_lost() const;
  Pixel size() const { return {marks_->layout.size[0], marks_->layout.size[1]}; }

 private:
  GridPtr marks_;
  std::array<int, 2> cells_;
};

}  // namespace fieldbake::scalar
