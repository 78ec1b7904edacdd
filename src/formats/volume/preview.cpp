#include "formats/volume/preview.h"

#include "core/parallel.h"
#include "formats/volume/streaks.h"

namespace fieldbake {
namespace {

/// A grey that neither colour map has.
constexpr Vec3 kWallColor{0.62, 0.64, 0.68};

/// Square pixels over the grid's bounds, with no fewer pixels than cells along either axis.
GridLayout canvas_for(const GridLayout& layout) {
  constexpr int kComfortableSide = 768;
  constexpr double kMostStretch = 4;
  const Vec3 cell = layout.cell_size();
  const double aspect = std::clamp(cell.x / cell.y, 1 / kMostStretch, kMostStretch);
  const Vec3 least = layout.counts() * Vec3{std::max(aspect, 1.0), std::max(1 / aspect, 1.0), 0};
  const Vec3 pixels = least * std::ceil(kComfortableSide / largest(least));
  if (largest(pixels) > kLongestPictureSide) return layout;
  GridLayout canvas = layout;
  canvas.size = {int(std::round(pixels.x)), int(std::round(pixels.y)), 1};
  return canvas;
}

Vec3 color_of(double value, const PreviewStyle& style) {
  return false_color((value - style.range.low) / (style.range.high - style.range.low), style.map);
}

/// Walls keep their sharp edges however large the canvas is.
Image paint(const GridLayout& canvas, const PreviewStyle& style, FunctionRef<Vec3(int, int)> color_at) {
  const Grid* walls = style.walls;
  const int width = canvas.size[0], height = canvas.size[1];
  const auto is_wall = [&](int x, int y) {
    return walls && *walls->at(int((x + 0.5) * walls->layout.size[0] / width),
                               int((y + 0.5) * walls->layout.size[1] / height)) > 0.5F;
  };
  Image preview(width, height, 3, style.type);
  parallel_for(height, 1 + 16384 / width, [&](size_t begin, size_t end) {
    for (int y = int(begin); y < int(end); ++y) {
      for (int x = 0; x < width; ++x) {
        const Vec3 color = is_wall(x, y) ? kWallColor : color_at(x, y);
        for (int c = 0; c < 3; ++c) preview.set_code(preview.index(x, y) + c, color[c]);
      }
    }
  });
  return preview;
}

Image draw_values(const Grid& grid, const GridLayout& canvas, const PreviewStyle& style) {
  return paint(canvas, style, [&](int x, int y) {
    // Walls hold 0, which is not to darken the cells beside them.
    const Vec3 p = canvas.centre(x, y);
    return color_of(sample(grid, p)[0] / (style.walls ? 1 - sample(*style.walls, p)[0] : 1), style);
  });
}

Image draw_channels(const Grid& grid, const GridLayout& canvas, const PreviewStyle& style) {
  return paint(canvas, style, [&](int x, int y) {
    const GridSample value = sample(grid, canvas.centre(x, y));
    return (Vec3{value[0], value[1], value[2]} - Vec3::all(style.range.low)) /
           (style.range.high - style.range.low);
  });
}

Image draw_vectors(const Grid& grid, const GridLayout& canvas, const PreviewStyle& style) {
  Grid directions(canvas.with_channels(2)), speeds(canvas.with_channels(1));
  const Vec3 pixel = canvas.cell_size();
  parallel_for(canvas.size[1], 16, [&](size_t begin, size_t end) {
    for (int y = int(begin); y < int(end); ++y) {
      for (int x = 0; x < canvas.size[0]; ++x) {
        const GridSample v = sample(grid, canvas.centre(x, y));
        const double speed = length({v[0], v[1], v[2]});
        const Vec3 direction = std::isfinite(speed) ? normalize({v[0] / pixel.x, v[1] / pixel.y, 0}) : Vec3{};
        directions.at(x, y)[0] = float(direction.x);
        directions.at(x, y)[1] = float(direction.y);
        *speeds.at(x, y) = float(speed);
      }
    }
  });
  const Grid streaks = draw_streaks(directions);
  return paint(canvas, style, [&](int x, int y) {
    const Vec3 color = color_of(*speeds.at(x, y), style);
    const double streak = *streaks.at(x, y);
    // Chosen by eye: troughs darken, and crests brighten and then pale, so that both show on any colour.
    return streak < 0 ? color * (1 + 0.6 * streak)
                      : mix(color * (1 + 0.3 * streak), Vec3::all(1), 0.25 * streak * streak);
  });
}

}  // namespace

Image color_cells(const Grid& grid, const PreviewStyle& style) {
  return paint(grid.layout, style, [&](int x, int y) { return color_of(*grid.at(x, y), style); });
}

Image draw_preview(const Grid& grid, const PreviewStyle& style) {
  const GridLayout canvas = canvas_for(grid.layout);
  if (grid.layout.is_packed) return draw_channels(grid, canvas, style);
  return grid.layout.channels == 1 ? draw_values(grid, canvas, style) : draw_vectors(grid, canvas, style);
}

}  // namespace fieldbake
