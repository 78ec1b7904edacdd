#include "render/develop.h"

#include "camera/camera.h"
#include "core/parallel.h"
#include "formats/image/exr_writer.h"
#include "formats/image/png_range.h"
#include "formats/image/png_writer.h"
#include "formats/image/render_stamp.h"
#include "formats/volume/statistics.h"
#include "render/sprite.h"

namespace fieldbake {
namespace {

/// One pass within the film's interleaved channels.
struct PassView {
  const float* first;
  size_t stride, pixels, channels;

  PassView(const Grid& film, Pass pass)
      : first(&film.values[std::ranges::find(film.names, channels_of(pass).front()) - film.names.begin()]),
        stride(film.layout.channels),
        pixels(film.layout.cells()),
        channels(channels_of(pass).size()) {}

  const float* operator[](size_t pixel) const { return first + pixel * stride; }
};

Interval extent_of(const PassView& view) {
  Interval extent = kNoExtent;
  for (size_t i = 0; i < view.pixels; ++i) extent = merge(extent, finite_extent({view[i], view.channels}));
  return extent;
}

/// The span of a pass's values. Depth leaves out its largest, the distance that stands for the sky.
Interval span_of(const PassView& view, Pass pass) {
  double low = kInfinity, high = -kInfinity, next_highest = -kInfinity;
  for (size_t pixel = 0; pixel < view.pixels; ++pixel) {
    for (const double value : std::span(view[pixel], view.channels)) {
      low = std::min(low, value);
      if (value != high) next_highest = std::max(next_highest, std::min(value, high));
      high = std::max(high, value);
    }
  }
  if (pass == Pass::kDepth && next_highest > low) high = next_highest;
  return {low, high > low ? high : low + 1};
}

/// About 0, so that no shift is mid-grey.
Interval even_span_of(const PassView& view) {
  constexpr double kRounding = 1e-9;  // of the picture's width: a fitted range would blow such noise up
  const Interval extent = extent_of(view);
  const double reach = std::max(-extent.low, extent.high);
  return reach > kRounding ? Interval{-reach, reach} : Interval{-1, 1};
}

std::optional<Interval> natural_range(Pass pass) {
  switch (pass) {
    case Pass::kSixWayPositive:
    case Pass::kSixWayNegative:
    case Pass::kStmap:
    case Pass::kTransmittance: return Interval{0, 1};
    case Pass::kNormal:
    case Pass::kDirection: return Interval{-1, 1};
    case Pass::kStatus: return Interval{0, 3};
    default: return std::nullopt;
  }
}

void encode_pixels(const Grid& film, int channels, SampleType type, std::optional<Interval> range,
                   const RenderStamp& stamp, Sink sink, FunctionRef<void(size_t, Image&)> shade) {
  Image image(film.layout.size[0], film.layout.size[1], channels, type);
  parallel_for(film.layout.cells(), 16384, [&](size_t begin, size_t end) {
    for (size_t pixel = begin; pixel < end; ++pixel) shade(pixel, image);
  });
  encode_png(image, sink, range, stamp.texts());
}

void encode_light(const Grid& film, const Output& output, const RenderStamp& stamp, Sink sink) {
  const Pass pass = output.passes.front();
  const PassView view(film, pass);
  const double gain = output.gain();
  const ToneMap map = pass == Pass::kAlbedo ? ToneMap::kNone : output.tonemap;
  encode_pixels(film, 3, integers_of(output.options.bits), {}, stamp, sink, [&](size_t pixel, Image& image) {
    const float* value = view[pixel];
    const Color shown = tone_map(Vec3{value[0], value[1], value[2]} * gain, map);
    for (int c = 0; c < 3; ++c) image.set_srgb_code(pixel * 3 + c, shown[c]);
  });
}

void encode_sprite(const Grid& sprite, const Output& output, const RenderStamp& stamp, Sink sink) {
  encode_pixels(sprite, 4, integers_of(output.options.bits), {}, stamp, sink,
                [&](size_t pixel, Image& image) {
                  for (size_t i = pixel * 4; i < pixel * 4 + 3; ++i) image.set_srgb_code(i, sprite.values[i]);
                  image.set_code(pixel * 4 + 3, sprite.values[pixel * 4 + 3]);
                });
}

/// `exposure` scales the light from the three suns, and leaves the fourth channel as it is.
Interval encode_six_way(const Grid& film, const Output& output, const RenderStamp& stamp, Sink sink,
                        FunctionRef<void(const std::string&)> warn) {
  const PassView view(film, output.passes.front());
  const Interval range = output.options.range.value_or(default_range(film, output.passes.front()));
  const SampleType type = integers_of(output.options.bits);
  const double gain = output.gain();
  Interval extent = kNoExtent;
  for (size_t pixel = 0; pixel < view.pixels; ++pixel) {
    const Interval light = finite_extent({view[pixel], 3});
    extent = merge(merge(extent, {light.low * gain, light.high * gain}), finite_extent({view[pixel] + 3, 1}));
  }
  if (const auto warning = describe_clipping(extent, range, type)) warn(*warning);
  encode_pixels(film, 4, type, range, stamp, sink, [&](size_t pixel, Image& image) {
    for (size_t c = 0; c < 4; ++c)
      image.set_code(pixel * 4 + c, unit_in_range(view[pixel][c] * (c < 3 ? gain : 1), range, type));
  });
  return range;
}

Interval encode_data(const Grid& film, const Output& output, const RenderStamp& stamp, Sink sink,
                     FunctionRef<void(const std::string&)> warn) {
  const Pass pass = output.passes.front();
  const PassView view(film, pass);
  const Interval range = output.options.range ? *output.options.range : default_range(film, pass);
  const SampleType type = integers_of(output.options.bits);
  // One channel is shown in false colour, which is cut on purpose.
  if (output.options.range && view.channels > 1) {
    if (const auto warning = describe_clipping(extent_of(view), range, type)) warn(*warning);
  }
  encode_pixels(film, 3, type, range, stamp, sink, [&](size_t pixel, Image& image) {
    const float* value = view[pixel];
    if (view.channels > 1) {
      for (size_t c = 0; c < 3; ++c)
        image.set_code(pixel * 3 + c, c < view.channels ? unit_in_range(value[c], range, type) : 0);
      return;
    }
    const Vec3 shown = false_color((*value - range.low) / (range.high - range.low),
                                   output.options.colormap.value_or(ColorMap::kViridis));
    for (int c = 0; c < 3; ++c) image.set_code(pixel * 3 + c, shown[c]);
  });
  return range;
}

Grid in_space(Grid film, const std::vector<Pass>& passes, const Chromaticities& space) {
  const Mat3 matrix = conversion_between(kRec709, space).value_or(Mat3{});
  for (const Pass pass : passes) {
    if (pass != Pass::kColor && pass != Pass::kAlbedo && pass != Pass::kInscatter) continue;
    const PassView view(film, pass);
    parallel_for(view.pixels, 16384, [&](size_t begin, size_t end) {
      for (size_t pixel = begin; pixel < end; ++pixel) {
        float* rgb = &film.values[view[pixel] - film.values.data()];
        std::ranges::copy(narrow_light(matrix * Vec3{rgb[0], rgb[1], rgb[2]}), rgb);
      }
    });
  }
  return film;
}

void encode_passes(const Grid& film, const Output& output, const RenderStamp& stamp,
                   const ExrFraming& framing, Sink sink) {
  const GridOptions options = output.file_options();
  std::vector<ExrChannel> channels;
  for (const Pass pass : output.passes) {
    const PassView view(film, pass);
    for (size_t c = 0; c < view.channels; ++c) {
      channels.push_back({channels_of(pass)[c], view.first + c, view.stride,
                          is_filtered(pass) ? options.precision : Precision::kFloat});
    }
  }
  encode_exr(film.layout.size[0], film.layout.size[1], std::move(channels), options.compression, sink,
             stamp.texts(), framing);
}

}  // namespace

FilmFacts FilmFacts::of(const SceneSnapshot& scene, std::optional<Rect> display) {
  return {scene.has_alpha(), Camera(scene.camera.value_or(CameraSettings{}), scene.render).tolerance(),
          display};
}

bool fits_its_range(const Output& output) {
  const Pass pass = output.passes.front();
  return output.extension() == ".png" && !is_filtered(pass) && !output.options.range && !natural_range(pass);
}

Interval default_range(const Grid& film, Pass pass) {
  if (const std::optional<Interval> range = natural_range(pass)) return *range;
  const PassView view(film, pass);
  return pass == Pass::kShift || pass == Pass::kMotion ? even_span_of(view) : span_of(view, pass);
}

bool is_black(const Grid& film, const Output& output) {
  if (output.extension() != ".png" || output.passes.front() != Pass::kColor) return false;
  const PassView view(film, Pass::kColor);
  for (size_t i = 0; i < view.pixels; ++i) {
    if (view[i][0] > 0 || view[i][1] > 0 || view[i][2] > 0) return false;
  }
  return true;
}

std::optional<Interval> develop(const Grid& film, const Output& output, const FilmFacts& facts, Sink sink,
                                FunctionRef<void(const std::string&)> warn) {
  RenderStamp stamp{kRendererRevision, facts.tolerance};
  if (output.extension() == ".png") {
    stamp.pass = words(Pass{})[size_t(output.passes.front())];
    if (is_six_way(output.passes.front())) return encode_six_way(film, output, stamp, sink, warn);
    if (!is_filtered(output.passes.front())) return encode_data(film, output, stamp, sink, warn);
    (is_sprite(output, facts.is_transparent) ? encode_sprite : encode_light)(film, output, stamp, sink);
    return std::nullopt;
  }
  if (output.colorspace == ColorSpace::kAcesCg) {
    encode_passes(in_space(film, output.passes, kAcesCg), output, stamp, {facts.display, kAcesCg}, sink);
  } else {
    encode_passes(film, output, stamp, {facts.display}, sink);
  }
  return std::nullopt;
}

}  // namespace fieldbake
