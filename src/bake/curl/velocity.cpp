#include "bake/curl/velocity.h"

#include "bake/curl/stencil.h"
#include "bake/noise/sheet.h"

namespace fieldbake {
namespace {

std::vector<double> shifted(std::vector<double> points, double by) {
  for (double& point : points) point += by;
  return points;
}

/// Takes central differences in double: in float, the usual step would leave two or three digits.
class Differences {
 public:
  Differences(const Fractal& fractal, const Centres& centres, double epsilon)
      : centres_(centres), epsilon_(epsilon) {
    ends_.fill({centres.xs.size(), centres.ys.size()});
    for (int axis = 0; axis < fractal.dimensions; ++axis) {
      for (const double step : {-epsilon, epsilon}) {
        noise_.emplace_back(fractal, shifted(centres.xs, axis == 0 ? step : 0),
                            shifted(centres.ys, axis == 1 ? step : 0));
      }
    }
  }

  void evaluate(double z, int axis, Sheet<float>& slopes) {
    const double z_step = axis == 2 ? epsilon_ : 0, scale = 0.5 / epsilon_;
    noise_[2 * axis].evaluate(z - z_step, {&ends_[0]});
    noise_[2 * axis + 1].evaluate(z + z_step, {&ends_[1]});
    for (size_t j = 0; j < centres_.ys.size(); ++j) {
      for (size_t i = 0; i < centres_.xs.size(); ++i) {
        slopes[j][i] = float((ends_[1][j][i] - ends_[0][j][i]) * scale);
      }
    }
  }

 private:
  const Centres& centres_;
  double epsilon_;
  std::vector<SheetNoise<double>> noise_;
  std::array<Sheet<double>, 2> ends_;
};

/// A potential near one point.
struct Linear {
  Vec3 value;
  std::array<Vec3, 3> by;  ///< its slopes along x, y and z
};

/// The noise of one slice of a block. Only what the velocity needs is filled in.
class NoiseSlices {
 public:
  NoiseSlices(const Wind& wind, const Centres& centres, std::optional<double> epsilon)
      : wind_(wind), centres_(centres) {
    values_.fill({centres.xs.size(), centres.ys.size()});
    slopes_.fill(values_);
    // Over a shorter step than this, even doubles would give mostly rounding.
    const double shortest = 1e-10 * largest(wind.layout.bounds.size());
    for (const Fractal& fractal : wind.noise) {
      noise_.emplace_back(fractal, centres.xs, centres.ys);
      if (epsilon) differences_.emplace_back(fractal, centres, std::max(*epsilon, shortest));
    }
  }

  void move_to(int k) {
    const double z = centres_.zs[k];
    for (size_t n = 0; n < noise_.size(); ++n) {
      const int c = wind_.first_component() + int(n);
      SheetParts<float> parts{wind_.is_shaped() ? &values_[c] : nullptr};
      for (int axis = 0; axis < wind_.layout.dimensions; ++axis) {
        if (axis == c && !wind_.is_shaped()) continue;
        if (differences_.empty()) {
          parts[1 + axis] = &slopes_[c][axis];
        } else {
          differences_[n].evaluate(z, axis, slopes_[c][axis]);
        }
      }
      if (parts != SheetParts<float>{}) noise_[n].evaluate(z, parts);
    }
  }

  Vec3 value(int i, int j) const { return {values_[0][j][i], values_[1][j][i], values_[2][j][i]}; }

  std::array<Vec3, 3> slopes(int i, int j) const {
    const auto by = [&](int axis) {
      return Vec3{slopes_[0][axis][j][i], slopes_[1][axis][j][i], slopes_[2][axis][j][i]};
    };
    return {by(0), by(1), by(2)};
  }

 private:
  const Wind& wind_;
  const Centres& centres_;
  std::vector<SheetNoise<float>> noise_;
  std::vector<Differences> differences_;
  std::array<Sheet<float>, 3> values_;
  std::array<std::array<Sheet<float>, 3>, 3> slopes_;
};

/// The modulator is a grid, so its slopes are differences between cells.
class Modulation {
 public:
  Modulation(const Wind& wind, const Block& block)
      : wind_(wind), centres_(block, wind.layout, 1), stencil_(block, wind.layout) {}

  void move_to(int k) {
    stencil_.advance(k, [&](size_t next, std::span<double> slice) {
      const size_t width = centres_.xs.size();
      for (size_t j = 0; j < centres_.ys.size(); ++j) {
        for (size_t i = 0; i < width; ++i) slice[j * width + i] = wind_.strength(centres_.at(i, j, next));
      }
    });
  }

  Linear times(const Linear& noise, int i, int j) const {
    const double strength = stencil_.at(i, j);
    const std::array<double, 3> slopes = stencil_.slopes(i, j);
    const auto by = [&](int axis) { return noise.by[axis] * strength + noise.value * slopes[axis]; };
    return {noise.value * strength, {by(0), by(1), by(2)}};
  }

 private:
  const Wind& wind_;
  Centres centres_;
  Stencil<double> stencil_;
};

/// Differences the obstacles' work on the potential, over a step so short that the noise is linear in it.
class Steering {
 public:
  Steering(const Wind& wind, const Box& box) : wind_(wind), candidates_(wind.obstacles.around(box)) {}

  Vec3 velocity(Vec3 p, const Linear& noise) {
    wind_.obstacles.find(p, candidates_, contacts_);
    if (contacts_.empty()) return wind_.flow.velocity() + curl_of(noise.by);

    double clearance = kInfinity;
    for (const Contact& contact : contacts_) clearance = std::min(clearance, contact.nearest.distance);
    // The step must stay outside, and yet not be lost in the rounding of p.
    const double finest = 1e-14 * (largest(abs(p)) + wind_.obstacles.range());
    if (clearance <= 100 * finest) return {};
    const double wanted = std::max(1e-3 * clearance, 10 * finest);

    std::array<Vec3, 3> by;
    for (int axis = 0; axis < wind_.layout.dimensions; ++axis) {
      Vec3 step;
      step[axis] = (p[axis] + wanted) - p[axis];
      const Vec3 rise = noise.by[axis] * step[axis];
      by[axis] =
          (shape(p, step, noise.value + rise) - shape(p, -step, noise.value - rise)) / (2 * step[axis]);
    }
    return wind_.flow.velocity() + curl_of(by);
  }

 private:
  Vec3 shape(Vec3 p, Vec3 step, Vec3 noise) {
    moved_.clear();
    for (const Contact& contact : contacts_) moved_.push_back(wind_.obstacles.moved(contact, p, step));
    return wind_.shape(p + step, noise, moved_);
  }

  const Wind& wind_;
  std::vector<size_t> candidates_;
  Contacts contacts_, moved_;
};

}  // namespace

void visit_velocity(const Wind& wind, std::optional<double> epsilon, const Block& block, RowVisitor visit) {
  const auto [width, height, depth] = block.size;
  const Centres centres(block, wind.layout, 0);
  NoiseSlices noise(wind, centres, epsilon);
  std::optional<Modulation> modulation;
  if (wind.modulator) modulation.emplace(wind, block);
  Steering steering(wind, centres.box());
  const Vec3 flow = wind.flow.velocity();

  std::vector<Vec3> row(width);
  for (int k = 0; k < depth; ++k) {
    noise.move_to(k);
    if (modulation) modulation->move_to(k);
    for (int j = 0; j < height; ++j) {
      if (wind.is_shaped()) {
        for (int i = 0; i < width; ++i) {
          const Linear plain{noise.value(i, j), noise.slopes(i, j)};
          row[i] =
              steering.velocity(centres.at(i, j, k), modulation ? modulation->times(plain, i, j) : plain);
        }
      } else {
        for (int i = 0; i < width; ++i) row[i] = flow + curl_of(noise.slopes(i, j));
      }
      visit(j, k, row);
    }
  }
}

}  // namespace fieldbake
