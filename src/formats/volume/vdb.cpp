// OpenVDB's .vdb, through the module that links that library.
#include <fmt/core.h>

#include <map>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "formats/cursor.h"
#include "formats/half.h"
#include "formats/module.h"
#include "formats/volume/grid_format.h"
#include "formats/volume/statistics.h"
#include "formats/volume/vdb_voxels.h"

namespace fieldbake {
namespace {

constexpr size_t kVersionAt = 8, kHasOffsetsAt = 20, kUuidAt = 21, kHeaderSize = 57;

const VdbModule& vdb_module() {
  static const VdbModule& loaded = *static_cast<const VdbModule*>(load_module("fieldbake_vdb", ".vdb files"));
  return loaded;
}

void check_vdb_grid(const GridLayout& layout, const GridOptions& options, Warnings&) {
  require_scalar_or_vector(layout, ".vdb");
  if (options.name && options.name->empty()) throw bad_input("'name' must not be empty");
  const Vec3 cell = layout.cell_size();
  constexpr double kSmallestVoxel = 3e-15;  // under which its transforms count as singular
  if (cell.x * cell.y * cell.z <= kSmallestVoxel) {
    throw bad_input(
        fmt::format("OpenVDB takes no cell with a volume under {}; widen 'bounds'", kSmallestVoxel));
  }
}

/// A level set's background is a distance that no voxel exceeds.
double widest_distance(const OrientedGrid& grid) {
  Buffer<float> row(grid.layout().size[0]);
  double widest = 0;
  for (size_t i = 0; i < grid.rows(); ++i) {
    grid.read_rows(i, i + 1, 1, row.data());
    const Interval extent = finite_extent(row);
    widest = std::max({widest, -extent.low, extent.high});
  }
  return widest;
}

VdbOutput vdb_output_of(const GridOutput& output) {
  const OrientedGrid& grid = output.grid;
  const bool as_halves = output.options.precision == Precision::kHalf;
  const auto storable = [as_halves](float value) { return as_halves ? within_halves(value) : value; };
  GridLayout layout = grid.layout();
  const bool is_scalar = layout.channels == 1, is_level_set = is_scalar && layout.is_signed_distance;
  if (!is_scalar) layout.channels = 3;
  if (is_level_set && layout.background[0] == 0) layout.background[0] = widest_distance(grid);
  for (double& value : layout.background) value = storable(float(value));
  return {.name = output.options.name.value_or(is_scalar ? "density" : "velocity"),
          .grid_class = is_level_set ? kLevelSet
                        : is_scalar  ? kFogVolume
                                     : kNoClass,
          .layout = layout,
          .is_vectors = holds_vectors(grid.layout()),
          .as_halves = as_halves,
          .read_rows = [&grid, layout, storable](size_t begin, size_t end, float* out) {
            grid.read_rows(begin, end, layout.channels, out);
            const std::span values(out, (end - begin) * layout.size[0] * layout.channels);
            std::ranges::transform(values, out, storable);
          }};
}

void encode_several(std::span<GridOutput> outputs, Sink sink) {
  std::vector<VdbOutput> grids;
  std::ranges::transform(outputs, std::back_inserter(grids), vdb_output_of);
  const std::string file = vdb_module().write(grids);
  // OpenVDB ends the header with a random UUID, and takes no other. One from the content keeps bytes the
  // same.
  const std::string_view header = std::string_view(file).substr(0, kUuidAt);
  const std::string_view content = std::string_view(file).substr(kHeaderSize);
  std::string uuid = digest_of(content).hex();
  for (const size_t dash : {8, 13, 18, 23}) uuid.insert(dash, 1, '-');
  for (const std::string_view bytes : {header, std::string_view(uuid), content}) sink(bytes);
}

void encode_vdb_grid(GridOutput& output, Sink sink) { encode_several({&output, 1}, sink); }

void skip_metadata(Cursor& file) {
  for (auto count = file.number<uint32_t>(); count > 0; --count) {
    file.take_counted();  // the name
    const std::string_view type = file.take_counted();
    Cursor value{file.take_counted(), file.cut_short};
    // This one starts with the number of leaves that are to follow.
    if (type == "__delayedload" && !value.rest.empty() && value.number<uint32_t>() > file.rest.size()) {
      throw bad_input(file.cut_short);
    }
  }
}

/// OpenVDB fills as much memory as a name's length claims before it finds that the file ends. So this goes
/// through the names first: those of every grid that the file has an offset for, or else of the first.
void require_names_fit(std::string_view bytes) {
  constexpr uint32_t kOldestVersion = 222;  // with this layout
  Cursor file{bytes, "the file is cut off, or a length in its header is damaged"};
  const std::string_view header = file.take(kHeaderSize);
  if (number_at<uint32_t>(header, kVersionAt) < kOldestVersion) return;
  skip_metadata(file);
  for (auto grids = file.number<int32_t>(); grids > 0; --grids) {
    for (int i = 0; i < 3; ++i) file.take_counted();  // its name, its type, and the grid whose tree it shares
    const uint64_t end = file.number<std::array<uint64_t, 3>>().back();
    file.number<uint32_t>();  // its compression
    skip_metadata(file);
    file.take_counted();  // the type of its transform
    const size_t at = bytes.size() - file.rest.size();
    if (header[kHasOffsetsAt] == 0 || end < at) return;
    file.take(end - at);
  }
}

/// A few voxels far apart, or one damaged bit, can span gigabytes.
void require_dense_enough(const GridLayout& layout, size_t file_size) {
  constexpr double kAlwaysAllowed = 1e9, kMostGrowth = 1000;
  const auto bytes = double(layout.values() * sizeof(float));
  if (bytes <= std::max(kAlwaysAllowed, kMostGrowth * double(file_size))) return;
  throw bad_input(
      fmt::format("the active voxels span {} cells, which would take {}: over the limit of 1 GB and {} times "
                  "the file's size",
                  format_size(layout), format_bytes(bytes), kMostGrowth));
}

class VdbFile {
 public:
  VdbFile(std::string_view bytes, const MemoryLimit& memory) : file_size_(bytes.size()), memory_(memory) {
    require_names_fit(bytes);
    try {
      grids_ = vdb_module().read(bytes);
    } catch (const std::runtime_error& error) {
      throw bad_input(error.what());
    }
    if (grids_.empty()) throw bad_input("the file holds no grid");
    std::map<std::string, int> seen;
    for (const VdbInput& grid : grids_) ++counts_[grid.name];
    for (const VdbInput& grid : grids_) {
      names_.push_back(counts_[grid.name] == 1 ? grid.name
                                               : fmt::format("{}[{}]", grid.name, seen[grid.name]++));
    }
  }

  size_t size() const { return grids_.size(); }

  StoredGrid read(size_t index) {
    const VdbInput& input = grids_[index];
    const VdbVoxels voxels(input);
    if (!input.records_box) require_dense_enough(voxels.layout(), file_size_);
    const auto bytes = double(voxels.layout().values() * sizeof(float));
    memory_.check(bytes, format_size(voxels.layout()) + " cells");
    memory_.held += bytes;
    return {.grid = voxels.dense(),
            .has_bounds = true,
            .pads_depth = true,
            .pads_vector = true,
            .label = GridLabel{names_[index], input.grid_class == kNoClass ? "" : input.grid_class,
                               input.records_box}};
  }

  StoredGrid read_only_grid() {
    if (size() == 1) return read(0);
    throw bad_input(
        fmt::format("the file holds several grids, so give the name of one: '{}'", join(names_, "', '")));
  }

  StoredGrid read_named(const std::string& name) {
    if (const auto found = std::ranges::find(names_, name); found != names_.end()) {
      return read(found - names_.begin());
    }
    const auto first = std::ranges::find_if(
        grids_, [&](const VdbInput& grid) { return grid.name == name || grid.name + "[0]" == name; });
    if (first == grids_.end()) {
      throw bad_input(fmt::format("the file has no grid '{}', only '{}'", name, join(names_, "', '")));
    }
    StoredGrid stored = read(first - grids_.begin());
    if (first->name == name) {
      stored.warnings.push_back(
          fmt::format("the file has {0} grids named '{1}', and only the first is read; name '{1}[0]' or "
                      "'{1}[1]' to choose",
                      counts_[name], name));
    }
    return stored;
  }

 private:
  size_t file_size_;
  MemoryLimit memory_;
  std::vector<VdbInput> grids_;
  std::map<std::string, int> counts_;
  std::vector<std::string> names_;  ///< with an index after those that several grids share
};

StoredGrid decode_vdb_grid(std::string_view bytes, const GridQuery& query) {
  VdbFile file(bytes, query.memory);
  return query.name.value_or("").empty() ? file.read_only_grid() : file.read_named(*query.name);
}

std::vector<StoredGrid> decode_all(std::string_view bytes, const GridQuery& query) {
  VdbFile file(bytes, query.memory);
  std::vector<StoredGrid> grids;
  for (size_t i = 0; i < file.size(); ++i) grids.push_back(file.read(i));
  return grids;
}

}  // namespace

extern const GridFormat kVdb{.extension = ".vdb",
                             .magic = " BDV",
                             .options = "precision name",
                             .check = check_vdb_grid,
                             .encode = encode_vdb_grid,
                             .decode = decode_vdb_grid,
                             .encode_several = encode_several,
                             .decode_all = decode_all};

}  // namespace fieldbake
