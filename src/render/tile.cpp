#include "render/tile.h"

#include <numeric>

#include "core/callables.h"
#include "render/path_tracer.h"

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
      : world_(world), area_(area), grid_(grid), pixels_(in_blocks(area)), paths_(PathTracer::make(world)) {
    const SampleRows& samples = paths_->samples;
    for (const Pass pass : passes) {
      if (is_six_way(pass)) {
        six_way_.push_back(pass);
        continue;
      }
      if (!is_filtered(pass)) {
        centred_.push_back(pass);
        continue;
      }
      for (const Row<float>& row : pass == Pass::kColor    ? samples.radiance
                                   : pass == Pass::kAlbedo ? samples.albedo
                                                           : samples.inscatter)
        filtered_.push_back({&row});
      if (pass == Pass::kColor) filtered_.push_back({&samples.alpha});
    }
  }

  size_t render(Progress progress) {
    const bool has_others = !filtered_.empty() || !centred_.empty();
    progress = progress.part(1.0 / double(six_way_.size() + (has_others ? 1 : 0)));
    for (size_t map = 0; map < six_way_.size(); ++map) {
      const Grid light = world_.six_way->render(six_way_[map], area_, progress);
      for (const Pixel pixel : pixels_)
        std::copy_n(light.at(pixel.x - area_.x, pixel.y - area_.y), 4,
                    values_of(pixel) + filtered_.size() + 4 * map);
    }
    if (!has_others) return 0;

    const int samples = world_.settings.samples;
    const bool has_jittered = samples > 1 && !filtered_.empty();
    if (!centred_.empty() || samples == 1) {
      in_waves(1, has_jittered ? Progress() : progress, [&](size_t first, int count) {
        paths_->look(count, true);
        write_centred(first, count);
        if (samples == 1 && !filtered_.empty()) accumulate(first, count);
      });
    }
    if (has_jittered) {
      in_waves(samples, progress, [&](size_t first, int count) {
        paths_->look(count, false);
        accumulate(first, count);
      });
    }
    return paths_->lost_rays;
  }

 private:
  /// A channel that is averaged over the pixel.
  struct Mean {
    const Row<float>* row;
    double sum = 0;  ///< of the pixel that the last wave ended in
  };

  /// Calls `visit(pixel, its first sample, slot, count)` for each pixel's part of a wave.
  template <class Visit>
  void for_each_run(size_t first, int count, int samples, const Visit& visit) const {
    size_t pixel = first / samples;
    for (int slot = 0, sample = int(first % samples); slot < count; sample = 0) {
      const int run = std::min(samples - sample, count - slot);
      visit(pixels_[pixel++], sample, slot, run);
      slot += run;
    }
  }

  /// Goes through that many samples of each pixel, calling `use(number of the first, count)` on each wave of
  /// them.
  void in_waves(int samples, Progress progress, FunctionRef<void(size_t, int)> use) {
    SampleRows& rows = paths_->samples;
    const size_t total = pixels_.size() * samples;
    for (size_t first = 0; first < total; first += kWave) {
      const int count = int(std::min<size_t>(total - first, kWave));
      for_each_run(first, count, samples, [&](Pixel pixel, int sample, int slot, int run) {
        for (int i = 0; i < run; ++i) {
          rows.column[slot + i] = pixel.x;
          rows.row[slot + i] = pixel.y;
          rows.sample[slot + i] = sample + i;
        }
      });
      use(first, count);
      progress.advance(double(count) / double(total));
    }
  }

  float* values_of(Pixel pixel) { return grid_.at(pixel.x - area_.x, pixel.y - area_.y); }

  /// In the samples' order, so that it does not matter where waves begin.
  void accumulate(size_t first, int count) {
    paths_->gather(count);
    const int samples = world_.settings.samples;
    const double share = 1.0 / samples;
    for_each_run(first, count, samples, [&](Pixel pixel, int sample, int slot, int run) {
      float* out = values_of(pixel);
      for (Mean& mean : filtered_) {
        mean.sum = std::accumulate(&(*mean.row)[slot], &(*mean.row)[slot] + run, sample == 0 ? 0 : mean.sum);
        out = put(out, mean.sum * share);
      }
    });
  }

  void write_centred(size_t first, int count) {
    size_t channel = filtered_.size() + 4 * six_way_.size();
    for (const Pass pass : centred_) {
      paths_->inspect(count, pass);
      for (int slot = 0; slot < count; ++slot) write(pass, slot, values_of(pixels_[first + slot]) + channel);
      channel += channels_of(pass).size();
    }
  }

  float* write(Pass pass, int slot, float* out) const {
    const SampleRows& samples = paths_->samples;
    const EndRows& ends = paths_->tracer.ends;
    const bool is_hit = ends.object[slot] >= 0;
    switch (pass) {
      case Pass::kDepth: return put(out, is_hit ? ends.length[slot] : world_.settings.max_distance);
      case Pass::kPosition: return put(out, is_hit ? ends.position.at(slot) : Vec3{});
      case Pass::kNormal: return put(out, samples.normal.at(slot));
      case Pass::kId: return put(out, is_hit ? world_.geometry.owner(ends.object[slot]) + 1 : 0);
      case Pass::kDirection: return put(out, ends.direction.at(slot));
      case Pass::kDeflection: return put(out, samples.deflection[slot]);
      case Pass::kStmap:
      case Pass::kShift: return put_apparent_place(out, slot, pass == Pass::kShift);
      case Pass::kTransmittance: return put(out, samples.transmittance[slot]);
      case Pass::kSteps: return put(out, ends.steps[slot]);
      case Pass::kStatus: return put(out, ends.status[slot]);
      case Pass::kRedshift: return put(out, samples.redshift[slot]);
      case Pass::kMotion: return put_motion(out, slot);
      default: return out;
    }
  }

  float* put_motion(float* out, int slot) const {
    const SampleRows& samples = paths_->samples;
    const Tracer& tracer = paths_->tracer;
    const auto [u, v] = world_.motion->at(
        tracer.ends, slot,
        {samples.smoke_opacity[slot], tracer.rays.origin.at(slot) + samples.smoke_offset.at(slot),
         samples.smoke_way.at(slot)});
    return put(put(out, u), v);
  }

  float* put_apparent_place(float* out, int slot, bool as_shift) const {
    const Camera& camera = world_.camera;
    const EndRows& ends = paths_->tracer.ends;
    const double width = world_.settings.width(), height = world_.settings.height();
    const PixelPoint own{paths_->samples.column[slot] + 0.5, paths_->samples.row[slot] + 0.5};
    const Ray end{ends.position.at(slot), ends.direction.at(slot)};
    const double rest = world_.settings.max_distance - ends.length[slot];
    const bool is_bent = ends.steps[slot] > 0, has_escaped = ends.status[slot] == float(RayStatus::kEscaped);
    if (is_bent && !(has_escaped ? camera.faces_end(end, rest) : camera.faces(end.origin))) {
      const double no_place = as_shift ? 0 : -1;
      return put(put(out, no_place), no_place);
    }
    const PixelPoint seen = !is_bent      ? own
                            : has_escaped ? camera.project_end(end, rest)
                                          : camera.project(end.origin);
    if (!as_shift) return put(put(out, seen.x / width), 1 - seen.y / height);
    const Vec3 shift = camera.shift_between(own, seen);
    return put(put(out, shift.x), shift.y);
  }

  const World& world_;
  Rect area_;
  Grid& grid_;
  std::vector<Pixel> pixels_;
  std::unique_ptr<PathTracer> paths_;
  std::vector<Mean> filtered_;
  std::vector<Pass> six_way_, centred_;
};

}  // namespace

std::vector<std::string> channels_of(std::span<const Pass> passes) {
  std::vector<std::string> names;
  for (const Pass pass : passes)
    names.insert(names.end(), channels_of(pass).begin(), channels_of(pass).end());
  return names;
}

Tile render_tile(const World& world, std::span<const Pass> passes, Rect pixels, Progress progress) {
  Tile tile{Grid(GridLayout::image(pixels.width, pixels.height, int(channels_of(passes).size())))};
  tile.lost_rays = TileRenderer(world, passes, pixels, tile.grid).render(progress);
  return tile;
}

}  // namespace fieldbake
