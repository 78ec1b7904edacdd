// OpenVDB's .vdb, through the module that links that library.
#include <dlfcn.h>
#include <fmt/core.h>

#include <utility>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "formats/cursor.h"
#include "formats/half.h"
#include "formats/limits.h"
#include "formats/volume/grid_format.h"
#include "formats/volume/vdb_module.h"

namespace fieldbake {
namespace {

constexpr size_t kVersionAt = 8, kHasOffsetsAt = 20, kUuidAt = 21, kHeaderSize = 57;

const VdbModule& load_module() {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  // In the build tree, once installed, and from the build tree's tests.
  for (const char* place : {".", "../lib/fieldbake", ".."}) {
    const std::filesystem::path path = folder / place / kVdbModuleFile;
    if (!std::filesystem::exists(path, error)) continue;
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* symbol = library ? dlsym(library, kVdbModuleSymbol) : nullptr;
    if (!symbol) throw failure(fmt::format("cannot load OpenVDB: {}", dlerror()));
    return *static_cast<const VdbModule*>(symbol);
  }
  throw failure(fmt::format(".vdb files need {}, which is neither in {} nor in ../lib/fieldbake from there",
                            kVdbModuleFile, folder.string()));
}

const VdbModule& vdb_module() {
  static const VdbModule& loaded = load_module();
  return loaded;
}

void check(const GridLayout& layout, const GridOptions& options, Warnings&) {
  require_scalar_or_vector(layout, ".vdb");
  if (options.name && options.name->empty()) throw bad_input("'name' must not be empty");
  const Vec3 cell = layout.cell_size();
  constexpr double kSmallestVoxel = 3e-15;  // under which its transforms count as singular
  if (cell.x * cell.y * cell.z <= kSmallestVoxel) {
    throw bad_input(
        fmt::format("OpenVDB takes no cell with a volume under {}; widen 'bounds'", kSmallestVoxel));
  }
}

/// OpenVDB puts a random UUID in the header; this one comes from the content.
std::string with_uuid(std::string_view header, const Digest& content) {
  std::string uuid = content.hex();
  for (const size_t dash : {8, 13, 18, 23}) uuid.insert(dash, "-");
  return std::string(header).replace(kUuidAt, uuid.size(), uuid);
}

void encode(GridOutput& output, Sink sink) {
  const GridLayout layout = output.grid.layout().with_channels(output.grid.layout().channels == 1 ? 1 : 3);
  const std::string name = output.options.name.value_or(layout.channels == 1 ? "density" : "velocity");
  const bool as_halves = output.options.precision == Precision::kHalf;
  Digest content = digest_of(name).then(bytes_of(std::span(&layout.bounds, 1))).then(as_halves);
  const auto read_rows = [&](size_t begin, size_t end, float* out) {
    output.grid.read_rows(begin, end, layout.channels, out);
    const std::span values(out, (end - begin) * layout.size[0] * layout.channels);
    if (as_halves) {
      for (float& value : values)
        value = std::isinf(value) ? value : std::clamp(value, -kLargestHalf, kLargestHalf);
    }
    content = content.then(bytes_of(values));
  };
  bool is_header = true;
  vdb_module().write(layout, name, as_halves, read_rows, [&](std::string_view bytes) {
    if (std::exchange(is_header, false)) return sink(with_uuid(bytes, content));
    sink(bytes);
  });
}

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

StoredGrid decode(std::string_view bytes, const GridQuery& query) {
  require_names_fit(bytes);
  StoredGrid stored{.has_bounds = true, .pads_depth = true, .pads_vector = true};
  try {
    vdb_module().read(bytes, query.name.value_or(""), [&](Vec3 counts, int channels, const Box& bounds) {
      GridLayout layout = layout_from_header(3, counts, channels);
      layout.bounds = bounds;
      require_dense_enough(layout, bytes.size());
      check_decoding_memory(double(layout.values() * sizeof(float)), format_size(layout) + " cells");
      stored.grid = Grid(layout);
      return stored.grid.values.data();
    });
  } catch (const std::runtime_error& error) {
    throw bad_input(error.what());
  }
  return stored;
}

}  // namespace

extern const GridFormat kVdb{.extension = ".vdb",
                             .magic = " BDV",
                             .options = "precision name",
                             .check = check,
                             .encode = encode,
                             .decode = decode};

}  // namespace fieldbake
