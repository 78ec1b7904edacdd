#include "pipeline/picture.h"

#include <fmt/core.h>

#include <numbers>
#include <numeric>

#include "core/parallel.h"
#include "pipeline/steps.h"
#include "pipeline/warnings.h"
#include "render/tile.h"

namespace fieldbake {
namespace {

constexpr int kTileSide = 32;

bool is_lit(Pass pass) { return pass == Pass::kColor || pass == Pass::kInscatter; }

/// Tiles belong to the whole frame, so that crops and shards share them.
class Tiling {
 public:
  Tiling(const Frame& frame, const PlannedPicture& picture, const JobContext& job)
      : frame_(frame),
        picture_(picture),
        job_(job),
        whole_(grown(frame.snapshot().render.frame(), frame.snapshot().render.overscan)),
        columns_((whole_.width + kTileSide - 1) / kTileSide),
        key_(picture.key.then(bytes_of(picture.passes))),
        names_(channels_of(picture.passes)) {}

  GridPtr render() {
    const Stopwatch watch;
    std::vector<int> tiles = tiles_to_make();
    const size_t total = tiles.size();
    if (!job_.options().shard) {
      film_ = std::make_shared<Grid>(layout_of(picture_.area));
      film_->names = names_;
    }
    if (job_.cache()) {
      parallel_for(total, 16, [&](size_t begin, size_t end) {
        for (int& tile : std::span(tiles).subspan(begin, end - begin)) tile = restore(tile) ? -1 : tile;
      });
      std::erase(tiles, -1);
      job_.count(0, total - tiles.size());
      if (!tiles.empty() && film_ && !job_.options().is_cache_temporary)
        job_.note(
            fmt::format("computing {} of {} tiles, which are missing from the cache", tiles.size(), total));
    }
    const Step step = step_of(frame_, picture_);
    const double share = double(tiles.size()) / double(tiles_in_area().size());
    job_.forecast().skip(step.times(1 - share));
    if (tiles.empty()) job_.forecast().skip(preparing_step(frame_, picture_));
    if (!tiles.empty()) compute(tiles, step.times(share));
    job_.time(fmt::format("render {} tiles", total), watch);
    if (has_lost_rays_) {
      job_.warn({frame_.snapshot().render.provenance.location,
                 "some rays ran out of steps and are black; raise 'render.max_steps' or 'render.tolerance'"});
    }
    return film_;
  }

 private:
  GridLayout layout_of(Rect area) const {
    return GridLayout::image(area.width, area.height, int(names_.size()));
  }

  std::vector<int> tiles_in_area() const {
    const Rect area = relative_to(whole_, picture_.area);
    std::vector<int> tiles;
    for (int row = area.y / kTileSide; row * kTileSide < area.y + area.height; ++row) {
      for (int column = area.x / kTileSide; column * kTileSide < area.x + area.width; ++column)
        tiles.push_back(row * columns_ + column);
    }
    return tiles;
  }

  /// Scattered over the picture, so that the first few are a fair sample of what the rest will cost.
  std::vector<int> tiles_to_make() const {
    const Shard shard = job_.options().shard.value_or(Shard{});
    std::vector<int> tiles = tiles_in_area();
    std::erase_if(tiles, [&](int tile) { return tile % shard.count != shard.index; });
    std::vector<int> scattered(tiles.size());
    auto stride = size_t(double(tiles.size()) / std::numbers::phi);
    while (std::gcd(stride, tiles.size()) != 1) ++stride;
    for (size_t i = 0; i < tiles.size(); ++i) scattered[i] = tiles[i * stride % tiles.size()];
    return scattered;
  }

  /// Only whole tiles are of use to later runs.
  Rect pixels_of(int tile) const {
    return overlap({whole_.x + tile % columns_ * kTileSide, whole_.y + tile / columns_ * kTileSide, kTileSide,
                    kTileSide},
                   job_.cache() ? whole_ : picture_.area);
  }

  /// A cached tile has one more value after its pixels, which says whether it lost rays.
  bool restore(int tile) {
    Grid grid(layout_of(pixels_of(tile)));
    grid.values.resize(grid.values.size() + 1);
    if (!job_.cache()->load(key_.then(tile), grid)) return false;
    place(tile, grid, grid.values.back() != 0);
    return true;
  }

  void prepare(World& world, Progress progress) const {
    const SceneSnapshot& scene = frame_.snapshot();
    if (std::ranges::any_of(picture_.passes, is_lit)) {
      const Digest key = picture_.key.then("photons");
      const PhotonCache cache{
          [&](size_t number) { return job_.cache()->load(key.then(number)); },
          [&](size_t number, std::string_view bytes) { job_.store(key.then(number), bytes); }};
      world.prepare_light(overlap(grown(picture_.area, kTileSide), scene.render.frame()),
                          job_.cache() ? &cache : nullptr, progress);
    }
    if (std::ranges::any_of(picture_.passes, is_six_way)) world.six_way.emplace(scene, frame_);
    if (picture_.next) world.motion.emplace(world, scene, frame_, picture_.next->snapshot(), *picture_.next);
  }

  void compute(const std::vector<int>& tiles, const Step& step) {
    const Stopwatch watch;
    std::optional<Forecast::Timer> timer(std::in_place, job_.forecast(), preparing_step(frame_, picture_));
    World world(frame_.snapshot(), frame_);
    for (const Diagnostic& warning : warnings_about(frame_.snapshot(), world)) job_.warn(warning);
    prepare(world, timer->progress());
    job_.time("prepare the world", watch);

    timer.emplace(job_.forecast(), step);
    parallel_for(tiles.size(), 1, [&](size_t i, size_t) {
      if (job_.should_stop()) return;
      Tile tile = render_tile(world, picture_.passes, pixels_of(tiles[i]),
                              timer->progress().part(1 / double(tiles.size())));
      if (job_.cache()) {
        tile.grid.values.resize(tile.grid.values.size() + 1, tile.lost_rays > 0 ? 1 : 0);
        job_.store(key_.then(tiles[i]), bytes_of(tile.grid.values));
      }
      job_.count(1, 0);
      place(tiles[i], tile.grid, tile.lost_rays > 0);
    });
  }

  void place(int tile, const Grid& grid, bool has_lost_rays) {
    const Rect from = pixels_of(tile), &to = picture_.area, shared = overlap(from, to);
    for (int y = shared.y; film_ && y < shared.y + shared.height; ++y) {
      std::copy_n(grid.at(shared.x - from.x, y - from.y), shared.width * names_.size(),
                  film_->at(shared.x - to.x, y - to.y));
    }
    if (has_lost_rays) has_lost_rays_ = true;
  }

  const Frame& frame_;
  const PlannedPicture& picture_;
  const JobContext& job_;
  Rect whole_;
  int columns_;
  Digest key_;
  std::vector<std::string> names_;
  std::shared_ptr<Grid> film_;  ///< none for a shard
  std::atomic<bool> has_lost_rays_ = false;
};

}  // namespace

double picture_bytes(const SceneSnapshot& snapshot, const PlannedPicture& picture) {
  constexpr double kEncodingBytesAPixel = 12;
  const size_t sprite_channels = snapshot.has_alpha() ? 4 : 0;
  const double film = double(channels_of(picture.passes).size() + sprite_channels) * sizeof(float);
  return double(picture.area.width) * picture.area.height * (film + kEncodingBytesAPixel) +
         FroxelGrid::bytes(snapshot.fog) +
         (std::ranges::any_of(picture.passes, is_lit) ? photon_bytes(snapshot, snapshot.render.caustics) : 0);
}

GridPtr render_picture(const Frame& frame, const PlannedPicture& picture, const JobContext& job) {
  return Tiling(frame, picture, job).render();
}

}  // namespace fieldbake
