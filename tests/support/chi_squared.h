// Pearson's test of whether directions were drawn as a pdf says.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/vec.h"

namespace fieldbake {

/// The directions within `degrees` of `axis`. All samples must fall there.
struct Cap {
  Vec3 axis{0, 0, 1};
  double degrees = 180;
};

/// Draws a direction from three even random numbers, or none.
using DrawDirection = std::function<std::optional<Vec3>(Vec3 random)>;
/// The pdf of each direction, for each steradian.
using DirectionPdfs = std::function<std::vector<double>(std::span<const Vec3> directions)>;

/// The chi-squared statistic as a normal score, which a true pdf keeps under 4.
double misfit(const Cap& cap, const DrawDirection& draw, const DirectionPdfs& pdfs);
double misfit(const Cap& cap, const DrawDirection& draw, const std::function<double(Vec3)>& pdf);

}  // namespace fieldbake
