#include "render/froxels.h"

#include "core/parallel.h"
#include "render/kernel.h"
#include "simd/maths.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
#include "render/kernel.inl"

namespace {

/// The sunlight that reaches a slice of optical depth `own`, as the eye weighs it, where the depth toward the
/// sun runs evenly from `near` to `far`. In height fog that is exact.
HWY_INLINE Floats mean_dimming(Floats near, Floats far, Floats own) {
  return exp(-min(near, far + own)) * mean_decay(abs((far - near) + own)) / mean_decay(own);
}

/// A vector of neighbouring columns of one row.
class Columns {
 public:
  HWY_INLINE Columns(const World& world, FroxelGrid& grid, int row, int first, Where lanes)
      : world_(world), grid_(grid), row_(row), first_(first) {
    const Ints column = Ints::counting(first);
    make_camera_rays(world.camera.record(), to_floats(column) / grid.columns_a_pixel,
                     float(row) / grid.rows_a_pixel, {0.0F, 0.0F}, Floats3::zero(), rays_);
    // The four columns around any pixel test for shadow at four depths, so a thin shaft makes them disagree.
    phase_ = (to_floats((column & 1) * 2 + (row & 1)) + 0.5F) * 0.25F;

    // What lies behind the column's own first surface may be another room, whose light must not leak.
    Hits hits{};
    intersect(world.geometry.table(), kVisible, {rays_.origin, rays_.direction.high, 0.5F * kEndless}, lanes,
              hits);
    const Floats reach =
        zero_unless(lanes & (height_fog().clear_stretch() <= 0), hits.distance * (1 - 1e-5F));
    for (; count_ < grid.slices && any(reach >= grid.boundaries[count_ + 1]); ++count_)
      filled_ += zero_unless(reach >= grid.boundaries[count_ + 1], 1);
  }

  HWY_INLINE void fill() {
    filled_.store(&grid_.filled[size_t(row_) * grid_.stride + first_]);
    if (count_ == 0) return;
    for (int k = 0; k < count_; ++k) store_cell(k, Colors::zero());
    for (const SunRecord& sun : world_.lights.suns) add_sun(sun);

    const HeightFogLine line = height_fog();
    const Colors full = max(full_sunlight(world_, rays_.direction.high), Colors::all(1e-37F));
    const Colors inverse{1 / full.x, 1 / full.y, 1 / full.z};
    Colors sum = Colors::zero();
    Floats opacity = 0.0F;
    for (int k = 0; k < count_; ++k) {
      const Floats further = max(opacity_of(line.depth(0.0F, grid_.boundaries[k + 1])), opacity);
      sum += load_cell(k) * inverse * (further - opacity);
      opacity = further;
      store_cell(k, sum * (1 / max(opacity, 1e-37F)));
    }
  }

 private:
  HWY_INLINE HeightFogLine height_fog() const {
    return {world_.medium.height_fog, rays_.origin, rays_.direction.high};
  }
  float* plane(int slice, int c) const { return &grid_.cells[grid_.index_of(row_, slice, c) + first_]; }
  HWY_INLINE Colors load_cell(int slice) const {
    return {Floats::load(plane(slice, 0)), Floats::load(plane(slice, 1)), Floats::load(plane(slice, 2))};
  }
  HWY_INLINE void store_cell(int slice, const Colors& color) const {
    for (int c = 0; c < 3; ++c) color[c].store(plane(slice, c));
  }

  HWY_INLINE Rays ray_to(const SunRecord& sun, Floats distance) const {
    return {beside(rays_.origin, rays_.direction.high * distance), Floats3::splat(sun.toward), kEndless};
  }

  /// Shadow is tested once in each slice, and wherever two tests differ, the edge between them is searched
  /// for.
  HWY_INLINE void add_sun(const SunRecord& sun) const {
    const Medium& medium = world_.medium;
    const std::vector<float>& boundaries = grid_.boundaries;
    const Colors radiance = Colors::splat(sun.irradiance) *
                            Phase{medium.anisotropy}.eval(rays_.direction.high, Floats3::splat(sun.toward));
    const bool is_dimmed = medium.dims_sun || !medium.volumes.empty();
    const auto lit_at = [&](Floats distance, Where lanes)
                            HWY_ATTR { return lit_in_fog(world_, ray_to(sun, distance), false, lanes); };

    Floats from = 0.0F, lit_length = 0.0F, depth_before = 0.0F;
    Where was_lit = lit_at(from, filled_ > 0);
    for (int k = 0; k <= count_; ++k) {
      const Where lanes = filled_ >= float(std::max(k, 1));
      const float joint = boundaries[k];
      const Floats to =
          select(filled_ > float(k), mix(joint, boundaries[std::min(k + 1, count_)], phase_), joint);
      const Where is_lit = lit_at(to, lanes), has_edge = lanes & (is_lit ^ was_lit);
      Floats edge = to;
      if (any(has_edge)) {
        const Floats share =
            find_shadow_edge([&](Floats t) HWY_ATTR { return lit_at(mix(from, to, t), has_edge) ^ is_lit; });
        edge = select(has_edge, mix(from, to, share), to);
      }
      const Floats first = select(was_lit, from, edge), last = select(is_lit, to, edge);
      const Floats depth =
          is_dimmed ? depth_to_light(medium, ray_to(sun, joint), true, Jitter::fixed(), lanes) : 0.0F;
      if (k > 0) {
        const float thickness = joint - boundaries[k - 1];
        Floats share = (lit_length + max(min(last, joint) - first, 0.0F)) * (1 / thickness);
        if (is_dimmed)
          share *= mean_dimming(depth_before, depth, height_fog().depth(boundaries[k - 1], thickness));
        store_cell(k - 1, load_cell(k - 1) + radiance * share);
      }
      lit_length = max(last - max(first, joint), 0.0F);
      depth_before = depth;
      from = to;
      was_lit = is_lit;
    }
  }

  const World& world_;
  FroxelGrid& grid_;
  int row_, first_;
  CameraRays rays_;
  Floats phase_;  ///< how far through each slice shadow is tested
  Floats filled_ = 0.0F;
  int count_ = 0;  ///< the most slices that any lane fills
};

}  // namespace

void fill_froxel_row(const World& world, FroxelGrid& grid, int row, int first, int last) {
  for (; first < last; first += Floats::kCount) Columns(world, grid, row, first, within(first, last)).fill();
}

void find_agreement(FroxelGrid& grid, int row, int first, int last) {
  constexpr float kAgreement = 0.85F;  // the dimmest column over the brightest
  for (; first < last; first += Floats::kCount) {
    const size_t column = size_t(row) * grid.stride + first;
    const auto filled = [&](int offset) HWY_ATTR { return Floats::load(&grid.filled[column + offset]); };
    const Floats served = min(min(filled(0), filled(1)), min(filled(grid.stride), filled(grid.stride + 1)));
    served.store(&grid.served[column]);
    Floats agreed = 0.0F;
    for (int k = 0; any(served > float(k)); ++k) {
      const auto glow = [&](int down, int across) HWY_ATTR {
        const float* red = &grid.cells[grid.index_of(row + down, k, 0) + first + across];
        return Floats::load(red) + Floats::load(red + grid.stride) + Floats::load(red + 2 * grid.stride);
      };
      const Floats a = glow(0, 0), b = glow(0, 1), c = glow(1, 0), d = glow(1, 1);
      agreed =
          select(min(min(a, b), min(c, d)) >= kAgreement * max(max(a, b), max(c, d)), float(k + 1), agreed);
      agreed.store(&grid.cells[grid.index_of(row, k, FroxelGrid::kAgreedPlane) + first]);
    }
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {
namespace {

/// The columns or rows, of `count`, that lie around `size` pixels from `first`.
std::pair<int, int> lines_behind(int first, int size, float lines_a_pixel, int count) {
  return {std::max(int(float(first) * lines_a_pixel) - 1, 0),
          std::min(int(float(first + size) * lines_a_pixel) + 2, count)};
}

}  // namespace

bool FroxelGrid::serves(const World& world) {
  const bool can_be_indexed = bytes(world.fog) / sizeof(float) < 0x1p30;
  // The grid would freeze the chance by which rays pass blended surfaces.
  if (world.geometry.table().has_blends) return false;
  return world.fog.method == FogMethod::kFroxel && can_be_indexed && world.medium.height_fog.density > 0 &&
         world.medium.distance > 0 && world.camera.has_frustum() && !world.lights.suns.empty();
}

double FroxelGrid::bytes(const FogSettings& settings) {
  const auto [across, down, deep] = settings.froxels.values;
  return settings.method == FogMethod::kFroxel && settings.density > 0
             ? (across + kMostLanes) * down * deep * kPlanes * sizeof(float)
             : 0;
}

FroxelGrid::FroxelGrid(const World& world, Rect pixels)
    : columns(std::max(2, int(world.fog.froxels[0]))),
      rows(std::max(2, int(world.fog.froxels[1]))),
      slices(int(world.fog.froxels[2])),
      stride(columns + kMostLanes),
      columns_a_pixel(float(columns - 1) / float(world.settings.width())),
      rows_a_pixel(float(rows - 1) / float(world.settings.height())),
      cells(index_of(rows, 0, 0)),
      filled(size_t(rows) * stride),
      served(filled.size()) {
  constexpr float kOpaqueDepth = 12;
  const Medium& medium = world.medium;
  const float far = medium.height_fog.falloff == 0
                        ? std::min(medium.distance, kOpaqueDepth / medium.height_fog.density)
                        : medium.distance;
  near = std::min(far / 8, 2.0F);
  growth = float(maths::log(1 + double{far} / near) / slices);
  for (int k = 0; k < slices; ++k) boundaries.push_back(float(near * (maths::exp(double{growth} * k) - 1)));
  boundaries.push_back(far);

  const std::pair across = lines_behind(pixels.x, pixels.width, columns_a_pixel, columns);
  const std::pair down = lines_behind(pixels.y, pixels.height, rows_a_pixel, rows);
  parallel_for(down.second - down.first, 1, [&](size_t i, size_t) {
    FIELDBAKE_DISPATCH(fill_froxel_row)(world, *this, down.first + int(i), across.first, across.second);
  });
  parallel_for(down.second - down.first - 1, 1, [&](size_t i, size_t) {
    FIELDBAKE_DISPATCH(find_agreement)(*this, down.first + int(i), across.first, across.second);
  });
}

}  // namespace fieldbake
#endif
