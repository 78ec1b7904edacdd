#include "bake/scalar/image_mask.h"

#include "formats/image/image_reader.h"

namespace fieldbake::scalar {
namespace {

/// What is kept for each pixel. Only the first of those that are lost is told apart from the marked ones.
constexpr float kUnmarked = 0, kMarked = 1, kLost = 2;

Grid marks_in(const Image& image, const Region& region) {
  const auto codes = [](Vec3 color, bool is_linear) {
    const auto code = [&](double x) { return is_linear ? srgb_byte(x) : uint8_t(std::lround(x * 255)); };
    return std::array{code(color.x), code(color.y), code(color.z)};
  };
  const auto wanted = codes(region.color.value_or(Color()), true);
  Grid marks(GridLayout::image(image.width, image.height, 1));
  for (size_t at = 0; at < marks.values.size(); ++at) {
    const auto channel = [&](int c) { return image[at * image.channels + c]; };
    const Vec3 color = image.channels < 3 ? Vec3::all(channel(0)) : Vec3{channel(0), channel(1), channel(2)};
    const bool matches = region.color ? codes(color, image.is_linear()) == wanted : luminance(color) > 0.5;
    // A paint program leaves any colour under a transparent pixel.
    const bool is_transparent = image.has_alpha() && channel(image.channels - 1) < 0.5F;
    marks.values[at] = matches != region.invert && !is_transparent ? kMarked : kUnmarked;
  }
  return marks;
}

/// Of `to` equal parts of a length, the one under the centre of part `index` of `from`; on an edge, the
/// later.
int under_centre(int index, int from, int to) { return int((index + 0.5) * to / from); }

/// The marks, as the cells' centres find them.
class Sampling {
 public:
  using Cell = std::array<int, 2>;

  Sampling(const Grid& marks, Cell cells) : marks_(marks), cells_(cells) {}

  bool sees_every_pixel() const {
    return marks_.layout.size[0] <= cells_[0] && marks_.layout.size[1] <= cells_[1];
  }
  bool holds(Cell cell) const { return is_cell(cell) && is_marked(centre(cell)); }

  std::optional<Pixel> first_lost() const {
    const int width = marks_.layout.size[0], height = marks_.layout.size[1];
    if (sees_every_pixel()) return std::nullopt;
    for (Pixel pixel{}; pixel[1] < height; ++pixel[1]) {
      for (pixel[0] = 0; pixel[0] < width; ++pixel[0]) {
        if (!is_marked(pixel)) continue;
        const Cell cell{under_centre(pixel[0], width, cells_[0]), under_centre(pixel[1], height, cells_[1])};
        if (holds(cell)) continue;
        if (is_alone(cell) || slips_between(pixel, cell, 0) || slips_between(pixel, cell, 1)) return pixel;
      }
    }
    return std::nullopt;
  }

 private:
  bool is_marked(Pixel pixel) const { return *marks_.at(pixel[0], pixel[1]) != kUnmarked; }
  bool is_cell(Cell cell) const {
    return cell[0] >= 0 && cell[0] < cells_[0] && cell[1] >= 0 && cell[1] < cells_[1];
  }
  /// The pixel under the centre of a cell, or of the nearest one.
  int centre(int cell, int axis) const {
    return under_centre(std::clamp(cell, 0, cells_[axis] - 1), cells_[axis], marks_.layout.size[axis]);
  }
  Pixel centre(Cell cell) const { return {centre(cell[0], 0), centre(cell[1], 1)}; }

  /// Whether the region holds no cell nearby. The tip of a sharp corner is within two cells of one.
  bool is_alone(Cell cell) const {
    for (int j = -2; j <= 2; ++j) {
      for (int i = -2; i <= 2; ++i) {
        if (holds({cell[0] + i, cell[1] + j})) return false;
      }
    }
    return true;
  }

  /// Whether the pixel lies between the centres of its cell and of a neighbour along `axis`, which is not
  /// held either, on a line that goes on to the next centres at both sides. A corner goes on at one side
  /// only.
  bool slips_between(Pixel pixel, Cell cell, int axis) const {
    const int across = 1 - axis;
    if (pixel[across] != centre(cell[across], across)) return false;
    Cell other = cell;
    other[axis] += pixel[axis] < centre(cell[axis], axis) ? -1 : 1;
    if (!is_cell(other) || holds(other) || cell[across] == 0 || cell[across] + 1 == cells_[across])
      return false;

    // A slanted line comes out up to a cell further along.
    const int first = centre(std::min(cell[axis], other[axis]) - 1, axis);
    const int last = centre(std::max(cell[axis], other[axis]) + 1, axis);
    const auto goes_on = [&](int side) {
      Pixel at{};
      at[across] = centre(cell[across] + side, across);
      for (at[axis] = first; at[axis] <= last; ++at[axis]) {
        if (is_marked(at)) return true;
      }
      return false;
    };
    return goes_on(-1) && goes_on(1);
  }

  const Grid& marks_;
  Cell cells_;
};

}  // namespace

ImageMask::ImageMask(const Region& region, const GridLayout& layout, const BakeContext& context)
    : cells_{layout.size[0], layout.size[1]} {
  const Digest settings = digest_of("mask")
                              .then(bytes_of(cells_))
                              .then(region.invert)
                              .then(bytes_of(std::array{region.color.value_or(Color(-1))}));
  marks_ = context.decoded(*region.image, settings, [&](std::string_view bytes, const MemoryLimit& memory) {
    Grid marks = marks_in(decode_image(bytes, memory), region);
    if (const auto lost = Sampling(marks, cells_).first_lost()) *marks.at((*lost)[0], (*lost)[1]) = kLost;
    return marks;
  });
}

bool ImageMask::holds(int i, int j) const {
  return *marks_->at(under_centre(i, cells_[0], size()[0]), under_centre(j, cells_[1], size()[1])) !=
         kUnmarked;
}

std::optional<Pixel> ImageMask::first_lost() const {
  if (Sampling(*marks_, cells_).sees_every_pixel()) return std::nullopt;
  const auto found = std::ranges::find(marks_->values, kLost);
  if (found == marks_->values.end()) return std::nullopt;
  const int64_t at = found - marks_->values.begin();
  return Pixel{int(at % size()[0]), int(at / size()[0])};
}

}  // namespace fieldbake::scalar
