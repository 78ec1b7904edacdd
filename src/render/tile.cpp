#include "render/tile.h"

#include "core/callables.h"
#include "render/paths.h"

namespace fieldbake {
namespace {

struct Pixel {
  int x, y;
};

/// In blocks of 4 x 4, so that rays that share a vector are neighbours.
std::vector<Pixel> in_blocks(Rect area) {
  std::vector<Pixel> pixels;
  pixels.reserve(size_t(area.width) * area.height);
  for (int top = area.y; top < area.y + area.height; top += 4) {
    for (int left = area.x; left < area.x + area.width; left += 4) {
      const Rect block = overlap({left, top, 4, 4}, area);
      for (int y = top; y < top + block.height; ++y) {
        for (int x = left; x < left + block.width; ++x) pixels.push_back({x, y});
      }
    }
  }
  return pixels;
}

float* put(float* out, double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  *out = float(std::clamp(value, -kLargest, kLargest)) + 0.0F;
  return out + 1;
}

float* put(float* out, Vec3 v) { return put(put(put(out, v.x), v.y), v.z); }

class TileRenderer {
 public:
  TileRenderer(const World& world, std::span<const Pass> passes, Rect area, Grid& grid)
      : world_(world), passes_(passes), area_(area), grid_(grid), pixels_(in_blocks(area)), tracer_(world) {
    for (const Pass pass : passes) {
      if (is_filtered(pass)) filtered_channels_ += channels_of(pass).size();
    }
    samples_.reserve(PathTracer::kWave);
  }

  size_t render() {
    const bool is_jittered = world_.settings.samples > 1;
    const bool has_centred = !is_filtered(passes_.back());
    if (has_centred || !is_jittered) {
      in_waves(1, [&](size_t first) {
        tracer_.look(samples_, true);
        for (size_t i = 0; has_centred && i < samples_.size(); ++i) write_centred(pixels_[first + i], i);
        if (!is_jittered && filtered_channels_ > 0) accumulate(first);
      });
    }
    if (is_jittered && filtered_channels_ > 0) {
      in_waves(world_.settings.samples, [&](size_t first) {
        tracer_.look(samples_, false);
        accumulate(first);
      });
    }
    return tracer_.lost_rays();
  }

 private:
  /// Goes through `count` samples of each pixel, calling `use(number of the first)` on each wave of them.
  void in_waves(int count, FunctionRef<void(size_t)> use) {
    const uint64_t seed = scramble(world_.settings.seed);
    size_t first = 0;
    const auto flush = [&] {
      use(first);
      first += samples_.size();
      samples_.clear();
    };
    for (const auto [x, y] : pixels_) {
      const uint64_t pixel_seed = scramble(seed + (uint64_t(y) << 32 | uint64_t(x)));
      for (int i = 0; i < count; ++i) {
        const Sampler sampler(pixel_seed, i, count);
        const Sample2 within = count > 1 ? sampler.square(PathTracer::kPixelDimension) : Sample2{};
        samples_.push_back({{x + within.u, y + within.v}, sampler});
        if (samples_.size() == PathTracer::kWave) flush();
      }
    }
    if (!samples_.empty()) flush();
  }

  float* values_of(Pixel pixel) { return grid_.at(pixel.x - area_.x, pixel.y - area_.y); }

  void accumulate(size_t first) {
    tracer_.gather(samples_);
    const int count = world_.settings.samples;
    size_t pixel = first / count;
    int summed = int(first % count);
    for (const CameraSample& sample : samples_) {
      sum_.radiance += sample.radiance;
      sum_.albedo += sample.albedo;
      sum_.inscatter += sample.inscatter;
      sum_.alpha += sample.alpha;
      if (++summed < count) continue;
      float* out = values_of(pixels_[pixel++]);
      for (const Pass pass : passes_) {
        if (pass == Pass::kColor) out = put(put(out, sum_.radiance / count), sum_.alpha / count);
        if (pass == Pass::kAlbedo) out = put(out, sum_.albedo / count);
        if (pass == Pass::kInscatter) out = put(out, sum_.inscatter / count);
      }
      sum_ = {.alpha = 0};
      summed = 0;
    }
  }

  void write_centred(Pixel pixel, size_t sample) {
    float* out = values_of(pixel) + filtered_channels_;
    const Arrival& end = tracer_.arrival(sample);
    for (const Pass pass : passes_) {
      switch (pass) {
        case Pass::kDepth: out = put(out, end.hit ? end.length : world_.settings.max_distance); break;
        case Pass::kPosition: out = put(out, end.hit ? end.position : Vec3{}); break;
        case Pass::kNormal: out = put(out, normal_at(end)); break;
        case Pass::kId: out = put(out, end.hit ? end.hit.object + 1 : 0); break;
        case Pass::kDirection: out = put(out, end.direction); break;
        case Pass::kDeflection:
          out = put(out, angle_between(tracer_.flight(sample).ray.direction, end.direction));
          break;
        case Pass::kStmap:
        case Pass::kShift: out = put_apparent_place(out, pixel, end, pass == Pass::kShift); break;
        case Pass::kTransmittance: out = put(out, tracer_.transmittance(sample)); break;
        case Pass::kSteps: out = put(out, end.steps); break;
        case Pass::kStatus: out = put(out, int(end.status)); break;
        default: break;
      }
    }
  }

  static double angle_between(Vec3 a, Vec3 b) { return maths::atan2(length(cross(a, b)), dot(a, b)); }

  Vec3 normal_at(const Arrival& end) const {
    return end.hit ? world_.geometry.body(end.hit.object).surface(end.position, end.hit).shading_normal
                   : Vec3{};
  }

  float* put_apparent_place(float* out, Pixel pixel, const Arrival& end, bool as_shift) const {
    const Camera& camera = world_.camera;
    const double width = world_.settings.width(), height = world_.settings.height();
    const PixelPoint own{pixel.x + 0.5, pixel.y + 0.5};
    const PixelPoint seen =
        end.steps == 0 ? own
        : end.status == RayStatus::kEscaped
            ? camera.project_end({end.position, end.direction}, world_.settings.max_distance - end.length)
            : camera.project(end.position);
    if (!as_shift) return put(put(out, seen.x / width), 1 - seen.y / height);
    const double across = (seen.x - own.x) / width;
    return put(put(out, camera.wraps() ? across - std::floor(across + 0.5) : across),
               (own.y - seen.y) / height);
  }

  const World& world_;
  std::span<const Pass> passes_;
  Rect area_;
  Grid& grid_;
  std::vector<Pixel> pixels_;
  size_t filtered_channels_ = 0;
  PathTracer tracer_;
  std::vector<CameraSample> samples_;
  CameraSample sum_{.alpha = 0};  ///< of the pixel that the last wave ended in
};

}  // namespace

std::vector<std::string> channels_of(std::span<const Pass> passes) {
  std::vector<std::string> names;
  for (const Pass pass : passes)
    names.insert(names.end(), channels_of(pass).begin(), channels_of(pass).end());
  return names;
}

Tile render_tile(const World& world, std::span<const Pass> passes, Rect pixels) {
  Tile tile{Grid(GridLayout::image(pixels.width, pixels.height, int(channels_of(passes).size())))};
  tile.lost_rays = TileRenderer(world, passes, pixels, tile.grid).render();
  return tile;
}

}  // namespace fieldbake
