// The squared distance is a sum over the axes, so it is found one axis at a time, as the lower envelope of
// parabolas (Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions", 2012). Here the
// parabolas stand on the cells' faces, and not on their centres.
#include "bake/distance/cells.h"

namespace fieldbake {
namespace {

class Envelope {
 public:
  /// `line` holds squared distances, which are negative inside. Each run of cells on one side looks no
  /// further than its ends, where the other side begins.
  void lower(std::span<double> line, double cell2) {
    for (size_t begin = 0, end = 0; begin < line.size(); begin = end) {
      while (end < line.size() && (line[end] < 0) == (line[begin] < 0)) ++end;
      const auto height = [&](size_t cell) {
        return cell >= line.size() ? kInfinity : cell >= begin && cell < end ? std::abs(line[cell]) : 0;
      };
      parabolas_.clear();
      for (size_t face = begin; face <= end; ++face) {
        add(double(face), std::min(height(face - 1), height(face)) / cell2);
      }
      auto lowest = parabolas_.begin();
      for (size_t cell = begin; cell < end && !parabolas_.empty(); ++cell) {
        const double centre = double(cell) + 0.5;
        while (lowest + 1 != parabolas_.end() && lowest[1].from < centre) ++lowest;
        const double across = (square(centre - lowest->face) + lowest->height) * cell2;
        line[cell] = std::copysign(std::min(std::abs(line[cell]), across), line[cell]);
      }
    }
  }

 private:
  /// In cells.
  struct Parabola {
    double face, height;
    double from;  ///< where it becomes the lowest
  };

  void add(double face, double height) {
    if (height == kInfinity) return;
    double from = -kInfinity;
    for (; !parabolas_.empty(); parabolas_.pop_back()) {
      const Parabola& last = parabolas_.back();
      from = ((height - last.height) / (face - last.face) + face + last.face) / 2;
      if (from > last.from) break;
    }
    parabolas_.push_back({face, height, from});
  }

  std::vector<Parabola> parabolas_;
};

}  // namespace

Grid distance_to_cells(const GridLayout& layout, std::span<const uint8_t> marks, Progress progress) {
  Buffer<double> squares(marks.size());
  std::ranges::transform(marks, squares.begin(), [](uint8_t mark) { return mark ? -kInfinity : kInfinity; });
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    const size_t count = layout.size[axis], step = layout.index(axis == 0, axis == 1, axis == 2);
    const double cell2 = square(layout.cell_size()[axis]);
    parallel_for(layout.cells() / count, 1 + 65536 / count, progress.part(1.0 / layout.dimensions),
                 [&](size_t begin, size_t end) {
                   Envelope envelope;
                   std::vector<double> line(count);
                   for (size_t n = begin; n < end; ++n) {
                     double* first = &squares[n / step * step * count + n % step];
                     for (size_t i = 0; i < count; ++i) line[i] = first[i * step];
                     envelope.lower(line, cell2);
                     for (size_t i = 0; i < count; ++i) first[i * step] = line[i];
                   }
                 });
  }
  Grid grid(layout);
  std::ranges::transform(squares, grid.values.begin(),
                         [](double x) { return float(std::copysign(std::sqrt(std::abs(x)), x)); });
  return grid;
}

}  // namespace fieldbake
