#include "bake/math/evaluate.h"

#include "bake/common.h"

namespace fieldbake::math {
namespace {

constexpr size_t kTaskCells = 65536;

/// Gives a program its inputs, a run of cells at a time. Grids with the result's own cells are read in place.
class Feeder {
 public:
  Feeder(const Program& program, std::span<const Grid* const> refs, const GridLayout& layout)
      : refs_(refs), layout_(layout), copies_(kAxisInputs + refs.size()), runs_(copies_.size()) {
    for (int axis = 0; program.reads_position && axis < layout.dimensions; ++axis) {
      runs_[axis] = {copy_for(axis, 1), 1};
    }
    for (const Grid* grid : refs) is_aligned_.push_back(has_same_cells(grid->layout, layout));
  }

  std::span<const InputRun> inputs(size_t first, int cells) {
    if (runs_[0].values) place(first, cells);
    for (size_t r = 0; r < refs_.size(); ++r) {
      const Grid& grid = *refs_[r];
      const int channels = grid.layout.channels;
      InputRun& run = runs_[kAxisInputs + r];
      if (is_aligned_[r] && cells == kRunCells) {
        run = {&grid.values[first * channels], channels};
        continue;
      }
      float* copy = copy_for(kAxisInputs + r, channels);
      run = {copy, channels};
      if (is_aligned_[r]) {
        std::copy_n(&grid.values[first * channels], cells * channels, copy);
      } else {
        resample(grid, first, cells, copy);
      }
    }
    return runs_;
  }

 private:
  float* copy_for(size_t input, int channels) {
    copies_[input].resize(size_t(channels) * kRunCells, 0);
    return copies_[input].data();
  }

  /// Calls `visit(first cell, its place in the run, count)` for the run's part of each row.
  void for_each_row(size_t first, int cells, FunctionRef<void(std::array<int, 3>, int, int)> visit) const {
    for (int done = 0; done < cells;) {
      const std::array<int, 3> cell = cell_at(first + done, layout_);
      const int count = std::min(cells - done, layout_.size[0] - cell[0]);
      visit(cell, done, count);
      done += count;
    }
  }

  void place(size_t first, int cells) {
    const double low = layout_.bounds.min.x, width = layout_.cell_size().x;
    for_each_row(first, cells, [&](std::array<int, 3> cell, int at, int count) {
      float* xs = &copies_[0][at];
      for (int i = 0; i < count; ++i) xs[i] = float(low + (cell[0] + i + 0.5) * width);
      const Vec3 centre = layout_.centre(cell[0], cell[1], cell[2]);
      for (int axis = 1; axis < layout_.dimensions; ++axis) {
        std::fill_n(&copies_[axis][at], count, float(centre[axis]));
      }
    });
  }

  void resample(const Grid& grid, size_t first, int cells, float* out) const {
    for_each_row(first, cells, [&](std::array<int, 3> cell, int, int count) {
      for (int i = cell[0]; i < cell[0] + count; ++i) {
        const GridSample value =
            sample_world(grid, layout_.world_from_grid(layout_.centre(i, cell[1], cell[2])));
        for (int c = 0; c < grid.layout.channels; ++c) *out++ = float(value[c]);
      }
    });
  }

  std::span<const Grid* const> refs_;
  const GridLayout& layout_;
  std::vector<bool> is_aligned_;  ///< for each ref, whether it has the result's cells
  std::vector<Buffer<float>> copies_;
  std::vector<InputRun> runs_;
};

}  // namespace

std::optional<size_t> evaluate(const Program& program, std::span<const Grid* const> refs, Grid& result,
                               Progress progress) {
  const GridLayout& layout = result.layout;
  const size_t all = layout.cells();
  std::vector<size_t> first_bad_cells((all - 1) / kTaskCells + 1, all);  // one for each task
  parallel_for(all, kTaskCells, progress, [&](size_t begin, size_t end) {
    Feeder feeder(program, refs, layout);
    Registers registers(program);
    for (size_t first = begin; first < end; first += kRunCells) {
      const int cells = int(std::min<size_t>(kRunCells, end - first));
      float* out = &result.values[first * layout.channels];
      const int finite = execute(program, feeder.inputs(first, cells), registers, cells, out);
      if (finite == cells) continue;
      first_bad_cells[begin / kTaskCells] = first + finite;
      return;
    }
  });
  const size_t first_bad = std::ranges::min(first_bad_cells);
  return first_bad < all ? std::optional(first_bad) : std::nullopt;
}

}  // namespace fieldbake::math
