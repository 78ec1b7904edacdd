#include "formats/model/model_parts.h"

#include <fmt/core.h>

#include "core/error.h"
#include "formats/image/texture.h"

namespace fieldbake {
namespace {

bool is_usable(double number) { return std::abs(number) <= kLargestModelNumber; }
bool is_usable(Vec3 v) { return is_usable(v.x) && is_usable(v.y) && is_usable(v.z); }

/// Ear clipping (Meisters 1975), seen along the polygon's mean normal.
class EarClipper {
 public:
  explicit EarClipper(std::span<const Vec3> outline) : outline_(outline) {
    for (size_t i = 2; i < outline.size(); ++i) {
      normal_ += cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
    }
    for (uint32_t i = 0, count = outline.size(); i < count; ++i) {
      if (turn((i + count - 1) % count, i, (i + 1) % count) <= 0) dents_.push_back(i);
    }
  }

  void clip(FunctionRef<void(Corners)> emit) const {
    uint32_t left = outline_.size(), a = 0;
    if (dents_.empty()) {
      for (uint32_t i = 2; i < left; ++i) emit({0, i - 1, i});
      return;
    }
    std::vector<uint32_t> next(left);
    for (uint32_t i = 0; i < left; ++i) next[i] = (i + 1) % left;
    // A polygon that crosses itself may have no ear. After a round without one, any corner will do.
    for (uint32_t misses = 0; left >= 3;) {
      const uint32_t b = next[a], c = next[b];
      if (left == 3 || misses > left || is_ear(a, b, c)) {
        emit({a, b, c});
        next[a] = c;
        if (misses <= left--) misses = 0;
      } else {
        a = b;
        ++misses;
      }
    }
  }

 private:
  double turn(uint32_t a, uint32_t b, uint32_t c) const {
    return dot(normal_, cross(outline_[b] - outline_[a], outline_[c] - outline_[a]));
  }

  bool is_ear(uint32_t a, uint32_t b, uint32_t c) const {
    const auto intrudes = [&](uint32_t p) {
      // A hole is joined to the outline by corners that stand there twice.
      if (outline_[p] == outline_[a] || outline_[p] == outline_[b] || outline_[p] == outline_[c])
        return false;
      return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
    };
    if (outline_[a] == outline_[b] || outline_[b] == outline_[c]) return true;
    return turn(a, b, c) > 0 && std::ranges::none_of(dents_, intrudes);
  }

  std::span<const Vec3> outline_;
  Vec3 normal_;
  std::vector<uint32_t> dents_;  ///< the corners that are not convex: only these can lie inside an ear
};

}  // namespace

Uv UvMapping::operator()(double u, double v) const {
  const Vec3 placed = transform * Vec3{u, v, 1};
  return finite_uv(placed.x, placed.y);
}

int MaterialUse::set_for(const UvMapping& mapping) {
  const auto set = int(std::ranges::find(mappings, mapping) - mappings.begin());
  if (size_t(set) == mappings.size()) mappings.push_back(mapping);
  return set;
}

Vec3 checked_position(Vec3 position) {
  if (!is_usable(position)) throw bad_input("a vertex position is not a finite number within 1e18");
  return position;
}

Float3 unit_normal(Vec3 normal) {
  return narrow(std::isfinite(dot(normal, normal)) ? normalize(normal) : Vec3{});
}

Uv finite_uv(double u, double v) { return is_usable(u) && is_usable(v) ? Uv{float(u), float(v)} : Uv{}; }

double check_mesh_size(double vertices, double triangles, const MemoryLimit& memory) {
  constexpr double kVertexBytes = 8 * sizeof(float), kTriangleBytes = 4 * sizeof(uint32_t);
  if (std::max(vertices, triangles) > kMostModelElements)
    throw bad_input("the model is over the limit of 2^28 vertices or triangles");
  const double bytes = vertices * kVertexBytes + triangles * kTriangleBytes;
  memory.check(bytes, fmt::format("{:.0f} vertices", vertices));
  return bytes;
}

void set_positions(Model& model, std::span<const Vec3> positions) {
  // Beyond this many metres, or this many times its own size, a float's steps show on a model.
  constexpr double kFar = 4096, kFarForItsSize = 1024;
  Box bounds;
  for (const Vec3 p : positions) bounds = merge(bounds, p);
  const double away = largest(abs(bounds.centre())), size = largest(bounds.size());
  if (away > size && away > std::min(kFar, kFarForItsSize * size))
    model.origin = rounded_to_float(bounds.centre());
  model.positions.reserve(positions.size());
  for (const Vec3 p : positions) model.positions.push_back(narrow(p - model.origin));
}

bool add_triangle(Model& model, Corners corners, uint32_t material) {
  const auto &a = model.positions[corners[0]], &b = model.positions[corners[1]],
             &c = model.positions[corners[2]];
  if (a == b || b == c || c == a) return false;
  model.triangles.push_back(corners);
  model.triangle_materials.push_back(material);
  return true;
}

void triangulate(std::span<const Vec3> outline, FunctionRef<void(Corners)> emit) {
  if (outline.size() == 3) emit({0, 1, 2});
  if (outline.size() > 3) EarClipper(outline).clip(emit);
}

std::string read_beside(const std::filesystem::path& folder, std::string name, FileReader read) {
  std::ranges::replace(name, '\\', '/');
  const std::filesystem::path written = name;
  try {
    return read(folder / written);
  } catch (const Error& missing) {
    if (!written.has_parent_path()) throw;
    try {
      return read(folder / written.filename());
    } catch (const Error&) {
      throw Error(missing);
    }
  }
}

std::shared_ptr<const Image> load_texture(std::string_view name, FunctionRef<std::string()> bytes, Exif exif,
                                          MemoryLimit& memory, ModelFile& file) {
  try {
    DecodedTexture texture = decode_texture(bytes(), memory, exif);
    memory.held += double(texture.image.bytes.size());
    for (const std::string& warning : texture.warnings)
      file.warnings.push_back(fmt::format("texture '{}': {}", name, warning));
    return std::make_shared<const Image>(std::move(texture.image));
  } catch (const OverMemoryLimit& error) {
    throw bad_input(fmt::format("texture '{}': {}", name, error.diagnostics()[0].message));
  } catch (const Error& error) {
    if (error.fault() == Fault::kWork) throw;
    file.warnings.push_back(
        fmt::format("texture '{}' is left out: {}", name, error.diagnostics()[0].message));
    return nullptr;
  }
}

}  // namespace fieldbake
