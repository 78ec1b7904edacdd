// Finished grids to their files.
#pragma once

#include "pipeline/job_context.h"
#include "pipeline/work_order.h"
#include "render/develop.h"

namespace fieldbake {

/// A frame's picture, with all passes.
struct Films {
  GridPtr film;
  Rect area, scanned, shown;  ///< as in PlannedPicture
  GridPtr uncropped;          ///< as in WorkOrder
};

/// What one frame gives to one output.
struct Product {
  GridPtr grid;                  ///< a bake, or the film with all passes
  std::vector<GridPtr> several;  ///< all the bakes, if the output lists more than one
  GridPtr walls;
  GridPtr uncropped;  ///< what a cropped PNG fits its range to
  std::string report;
  std::optional<std::array<int, 2>> pages;  ///< as in WrittenFile
  bool is_opacity = false;
  FilmFacts facts;  ///< of a picture
};

/// Once the bakes, or the `films`, that the output needs are done.
Product product_for(const PlannedOutput& output, const Frame& frame, const Films& films);

Product as_flipbook(const PlannedOutput& output, const std::vector<Product>& frames);

WrittenFile write_output(const PlannedOutput& output, const Product& product, const JobContext& job,
                         Progress progress = {});

}  // namespace fieldbake
