#include "diff/illustrations.h"

#include <fmt/core.h>

#include "core/parallel.h"
#include "formats/image/png_writer.h"
#include "formats/volume/statistics.h"

namespace fieldbake {
namespace {

using Rgb = std::array<uint8_t, 3>;
constexpr Rgb kNotFinite{0, 255, 255};

Rgb shade(double t, ColorMap map) {
  const Vec3 color = false_color(t, map);
  const auto code = [](double unit) { return uint8_t(code_from_unit(unit, 255)); };
  return {code(color.x), code(color.y), code(color.z)};
}

std::string draw(int width, int height, FunctionRef<Rgb(size_t)> color_of) {
  Image image(width, height, 3, SampleType::kUint8);
  parallel_for(image.pixels(), 65536, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) std::ranges::copy(color_of(i), &image.bytes[i * 3]);
  });
  std::string png;
  encode_png(image, [&](std::string_view bytes) { png += bytes; });
  return png;
}

/// The linear grey that shows through a transparent pixel: chequers, as in a paint program.
double backdrop(size_t pixel, size_t width) {
  constexpr size_t kSquaresAcross = 32;
  const size_t side = std::max<size_t>(1, width / kSquaresAcross);
  return (pixel % width / side + pixel / width / side) % 2 == 0 ? 0.8 : 0.55;
}

/// One slice of one channel of a file.
struct Side {
  const Contents& contents;
  const Part& part;
  const Channel& channel;
  size_t slice;
  std::span<const float> values;

  Side(const Contents& file, const Tally& worst)
      : contents(file), part(file.parts[worst.part]), channel(part.channels[worst.channel]) {
    const size_t pixels = size_t(part.data.width) * part.height();
    slice = worst.pixel / pixels;
    values = std::span(channel.values).subspan(slice * pixels, pixels);
  }

  std::string draw_color(const ColorChannels& colors) const {
    const Channel* alpha = part.find("A");
    const bool is_premultiplied = !contents.range;
    return draw(part.data.width, part.data.height, [&](size_t i) {
      const double cover = alpha ? std::clamp(alpha->values[i], 0.0F, 1.0F) : 1;
      const Color color =
          colors(i) * (is_premultiplied ? 1 : cover) + Vec3::all(backdrop(i, part.data.width) * (1 - cover));
      return std::isfinite(values[i]) ? Rgb{srgb_byte(color.x), srgb_byte(color.y), srgb_byte(color.z)}
                                      : kNotFinite;
    });
  }

  std::string draw_values(Interval range) const {
    return draw(part.data.width, part.height(), [&](size_t i) {
      return std::isfinite(values[i])
                 ? shade((values[i] - range.low) / (range.high - range.low), ColorMap::kViridis)
                 : kNotFinite;
    });
  }
};

/// A bake keeps data in R, G and B, which a tone map would hide.
bool is_bake(const ExrPart& part) {
  return std::ranges::any_of(part.texts,
                             [](const auto& text) { return text.first.starts_with("fieldbake"); });
}

}  // namespace

std::string draw_heat(std::span<const float> heat, int width, int height) {
  const Interval range = finite_extent(heat);
  const double largest = std::max(-range.low, range.high);
  return draw(width, height, [&](size_t pixel) {
    float failing = 0, passing = 0;
    for (size_t i = pixel; i < heat.size(); i += size_t(width) * height) {
      failing = std::max(failing, heat[i]);
      passing = std::max(passing, -heat[i]);
    }
    if (std::isinf(failing)) return kNotFinite;
    if (failing > 0) return shade(0.5 + 0.5 * std::sqrt(failing / largest), ColorMap::kMagma);
    return passing > 0 ? shade(0.1 + 0.2 * std::sqrt(passing / largest), ColorMap::kMagma) : Rgb{};
  });
}

std::string draw_flip(std::span<const float> errors, int width, int height) {
  return draw(width, height,
              [&](size_t i) { return errors[i] > 0 ? shade(errors[i], ColorMap::kMagma) : Rgb{}; });
}

void draw_sides(const Contents& golden, const Contents& actual, const Tally& worst, Illustrations& pictures) {
  const Side first(golden, worst), second(actual, worst);
  const auto first_colors = ColorChannels::of(golden, first.part),
             second_colors = ColorChannels::of(actual, second.part);
  const bool is_color = first_colors && second_colors && !is_bake(first.part);
  // Files of different shapes have no worst sample, so their colours say the most.
  if (is_color && (worst.largest == 0 || first_colors->includes(first.channel))) {
    pictures.golden = first.draw_color(*first_colors);
    pictures.actual = second.draw_color(*second_colors);
    pictures.caption = golden.kind == Contents::kRadiance ? "Colour, tone-mapped" : "Colour";
  } else {
    const Interval range = merge(finite_extent(first.values), finite_extent(second.values));
    pictures.golden = first.draw_values(range);
    pictures.actual = second.draw_values(range);
    pictures.caption = fmt::format("Channel {}, from {:.4g} (violet) to {:.4g} (yellow)", first.channel.name,
                                   range.low, range.high);
  }
  if (first.part.slices) pictures.caption += fmt::format(", in slice z = {}", first.slice);
  if (golden.parts.size() > 1)
    pictures.caption += fmt::format(", of {} '{}'", golden.part_word(), first.part.name);
}

}  // namespace fieldbake
