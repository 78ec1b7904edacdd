#include "bake/curl/potential.h"

#include "bake/curl/stencil.h"
#include "bake/noise/sheet.h"

namespace fieldbake {
namespace {

/// The potential less that of the constant flow, which alone does not repeat from tile to tile.
class PotentialSlices {
 public:
  PotentialSlices(const Wind& wind, const Centres& centres)
      : wind_(wind), centres_(centres), candidates_(wind.obstacles.around(centres.box())) {
    values_.fill({centres.xs.size(), centres.ys.size()});
    for (const Fractal& fractal : wind.noise) noise_.emplace_back(fractal, centres.xs, centres.ys);
  }

  void fill(size_t k, std::span<Vec3> slice) {
    for (size_t c = 0; c < noise_.size(); ++c) {
      noise_[c].evaluate(centres_.zs[k], {&values_[wind_.first_component() + c]});
    }
    const size_t width = centres_.xs.size();
    for (size_t j = 0; j < centres_.ys.size(); ++j) {
      const std::span row = slice.subspan(j * width, width);
      for (size_t i = 0; i < width; ++i) row[i] = {values_[0][j][i], values_[1][j][i], values_[2][j][i]};
      for (size_t i = 0; wind_.is_shaped() && i < width; ++i) {
        const Vec3 p = centres_.at(i, j, k);
        wind_.obstacles.find(p, candidates_, contacts_);
        row[i] = wind_.shape(p, row[i] * wind_.strength(p), contacts_);
      }
    }
  }

 private:
  const Wind& wind_;
  const Centres& centres_;
  std::vector<size_t> candidates_;
  std::vector<SheetNoise<float>> noise_;
  std::array<Sheet<float>, 3> values_;
  Contacts contacts_;
};

}  // namespace

void visit_potential(const Wind& wind, const Block& block, RowVisitor visit) {
  const auto [width, height, depth] = block.size;
  const Centres centres(block, wind.layout, 0);
  PotentialSlices potential(wind, centres);
  std::vector<Vec3> slice(width * height);
  for (int k = 0; k < depth; ++k) {
    potential.fill(k, slice);
    for (int j = 0; j < height; ++j) {
      const std::span row(&slice[j * width], width);
      for (int i = 0; i < width; ++i) row[i] += wind.flow.potential(centres.at(i, j, k));
      visit(j, k, row);
    }
  }
}

void visit_grid_velocity(const Wind& wind, const Block& block, RowVisitor visit) {
  const auto [width, height, depth] = block.size;
  const Centres centres(block, wind.layout, 1);
  PotentialSlices potential(wind, centres);
  Stencil<Vec3> stencil(block, wind.layout);
  const Vec3 flow = wind.flow.velocity();
  // Inside an obstacle the detour cancels the flow, but for rounding.
  const double still = square(1e-9) * dot(flow, flow);
  std::vector<Vec3> row(width);
  for (int k = 0; k < depth; ++k) {
    stencil.advance(k, [&](size_t next, std::span<Vec3> slice) { potential.fill(next, slice); });
    for (int j = 0; j < height; ++j) {
      for (int i = 0; i < width; ++i) {
        const Vec3 velocity = flow + curl_of(stencil.slopes(i, j));
        row[i] = dot(velocity, velocity) < still ? Vec3{} : velocity;
      }
      visit(j, k, row);
    }
  }
}

}  // namespace fieldbake
