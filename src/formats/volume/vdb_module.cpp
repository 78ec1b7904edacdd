// Grids are made by OpenVDB's registry and only cast here: constructing one would compile every virtual
// function of its tree again, which takes several times as long as all of this file.
#include "formats/volume/vdb_module.h"

#include <openvdb/io/Archive.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <istream>
#include <ostream>
#include <stdexcept>

namespace fieldbake {
namespace {

namespace vdb = openvdb;

template <class Tree>
constexpr int kChannels = vdb::VecTraits<typename Tree::ValueType>::Size;

template <class Tree>
Tree& tree_of(vdb::GridBase& grid) {
  return static_cast<Tree&>(grid.baseTree());
}

/// Every cell becomes an active voxel, so that the grid's size can be read back.
template <class Tree>
void fill_tree(Tree& tree, const GridLayout& layout, VdbModule::ReadRows read_rows) {
  using Leaf = typename Tree::LeafNodeType;
  constexpr int kSide = Leaf::DIM;
  const auto [nx, ny, nz] = layout.size;
  std::vector<typename Tree::ValueType> rows(size_t(nx) * kSide);
  for (int k = 0; k < nz; ++k) {
    for (int first_j = 0; first_j < ny; first_j += kSide) {
      const int count = std::min(kSide, ny - first_j);
      const size_t first_row = size_t(k) * ny + first_j;
      read_rows(first_row, first_row + count, reinterpret_cast<float*>(rows.data()));
      for (int first_i = 0; first_i < nx; first_i += kSide) {
        Leaf& leaf = *tree.root().touchLeaf({first_i, first_j, k});
        auto* voxels = leaf.buffer().data();
        for (int i = first_i; i < std::min(nx, first_i + kSide); ++i) {
          for (int j = 0; j < count; ++j) {
            const vdb::Index offset = Leaf::coordToOffset({i, j, k});
            voxels[offset] = rows[size_t(j) * nx + i];
            leaf.setValueOn(offset);
          }
        }
      }
    }
  }
}

/// OpenVDB goes back to the start of a file to fill in offsets, which a Sink cannot do. So the file is
/// written twice: once to finish its head, keeping nothing else, and once to pass on all that follows.
class TwoPassBuffer : public std::streambuf {
 public:
  /// `head_size` reaches past the offsets, which follow the grid's name.
  TwoPassBuffer(size_t head_size, Sink sink) : head_(head_size, '\0'), sink_(sink) {}

  void begin_second_pass() {
    sink_(std::string_view(head_).substr(0, end_));
    at_ = end_ = 0;
    is_second_pass_ = true;
  }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    const std::string_view all(bytes, count);
    const size_t in_head = at_ < head_.size() ? std::min(all.size(), head_.size() - at_) : 0;
    if (in_head > 0) all.copy(&head_[at_], in_head);
    if (is_second_pass_) sink_(all.substr(in_head));
    at_ += all.size();
    end_ = std::max(end_, at_);
    return count;
  }

  int_type overflow(int_type byte) override {
    const char one = traits_type::to_char_type(byte);
    xsputn(&one, 1);
    return byte;
  }

  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode) override {
    at_ = offset + (from == std::ios::beg ? 0 : from == std::ios::cur ? at_ : end_);
    return off_type(at_);
  }

  pos_type seekpos(pos_type place, std::ios::openmode mode) override {
    return seekoff(place, std::ios::beg, mode);
  }

  std::string head_;
  Sink sink_;
  size_t at_ = 0, end_ = 0;
  bool is_second_pass_ = false;
};

/// Unlike io::Stream, writes the offsets that let Blender and Houdini list a file without loading it.
struct SeekableArchive : vdb::io::Archive {
  void save(const vdb::GridCPtrVec& grids, std::streambuf& buffer) {
    std::ostream stream(&buffer);
    stream.exceptions(std::ios::badbit | std::ios::failbit);
    // Dense floats barely shrink, and this way every build of OpenVDB reads the file.
    setCompression(vdb::io::COMPRESS_ACTIVE_MASK);
    write(stream, grids, /*seekable=*/true);
  }
};

void write(const GridLayout& layout, const std::string& name, bool as_halves, VdbModule::ReadRows read_rows,
           Sink sink) {
  vdb::initialize();
  const bool is_scalar = layout.channels == 1;
  const vdb::GridBase::Ptr grid =
      vdb::GridBase::createGrid(is_scalar ? vdb::FloatGrid::gridType() : vdb::Vec3SGrid::gridType());
  if (is_scalar) {
    fill_tree(tree_of<vdb::FloatTree>(*grid), layout, read_rows);
  } else {
    fill_tree(tree_of<vdb::Vec3STree>(*grid), layout, read_rows);
    grid->setVectorType(vdb::VEC_CONTRAVARIANT_RELATIVE);
  }
  grid->setName(name);
  grid->setSaveFloatAsHalf(as_halves);
  const Vec3 cell = layout.cell_size(), origin = layout.centre(0, 0, 0);
  grid->transform().postScale({cell.x, cell.y, cell.z});
  grid->transform().postTranslate({origin.x, origin.y, origin.z});

  TwoPassBuffer buffer(name.size() + 1024, sink);
  SeekableArchive().save({grid}, buffer);
  buffer.begin_second_pass();
  SeekableArchive().save({grid}, buffer);
}

struct MemoryBuffer : std::streambuf {
  explicit MemoryBuffer(std::string_view bytes) {
    char* first = const_cast<char*>(bytes.data());
    setg(first, first, first + bytes.size());
  }
};

vdb::GridBase::Ptr load_grid(std::string_view bytes, const std::string& name) {
  MemoryBuffer buffer(bytes);
  std::istream stream(&buffer);
  // Left alone, OpenVDB reads on past the end of a file.
  stream.exceptions(std::ios::badbit | std::ios::failbit);
  vdb::GridPtrVecPtr grids;
  try {
    grids = vdb::io::Stream(stream, /*delayLoad=*/false).getGrids();
  } catch (const std::exception& error) {
    if (stream.eof()) throw std::runtime_error("the file is cut off");
    throw std::runtime_error("the file is damaged: " + std::string(error.what()).substr(0, 100));
  }
  std::string names;
  for (const vdb::GridBase::Ptr& grid : *grids) {
    if (name.empty() ? grids->size() == 1 : grid->getName() == name) return grid;
    names += (names.empty() ? "'" : ", '") + grid->getName() + "'";
  }
  if (grids->empty()) throw std::runtime_error("the file holds no grid");
  throw std::runtime_error(name.empty() ? "the file holds several grids, so give the name of one: " + names
                                        : "the file has no grid '" + name + "', only " + names);
}

Box bounds_of(const vdb::GridBase& grid, const vdb::CoordBBox& box) {
  const vdb::math::Transform& transform = grid.transform();
  const auto world = [&](const vdb::Vec3d& index) {
    const vdb::Vec3d p = transform.indexToWorld(index);
    return Vec3{p.x(), p.y(), p.z()};
  };
  for (int axis = 0; axis < 3; ++axis) {
    vdb::Vec3d index(0.0);
    index[axis] = 1;
    const Vec3 step = world(index) - world(vdb::Vec3d(0.0));
    if (!transform.isLinear() || !(step[axis] > length(step) * (1 - 1e-12))) {
      throw std::runtime_error("the grid is rotated, mirrored or a frustum; resample it along the axes");
    }
  }
  return {world(box.min().asVec3d() - 0.5), world(box.max().asVec3d() + 0.5)};
}

template <class Tree>
bool read_as(vdb::GridBase& grid, VdbModule::Allocate allocate) {
  if (grid.type() != Tree::treeType()) return false;
  const vdb::CoordBBox box = grid.evalActiveVoxelBoundingBox();
  if (box.empty()) throw std::runtime_error("the grid has no active voxels");
  const vdb::Vec3d counts = box.max().asVec3d() - box.min().asVec3d() + 1.0;
  float* out = allocate({counts.x(), counts.y(), counts.z()}, kChannels<Tree>, bounds_of(grid, box));

  const auto& root = tree_of<Tree>(grid).root();
  const bool is_staggered = grid.getGridClass() == vdb::GRID_STAGGERED;
  const vdb::Coord size = box.dim();
  for (int k = 0; k < size.z(); ++k) {
    for (int j = 0; j < size.y(); ++j) {
      for (int i = 0; i < size.x(); ++i) {
        const vdb::Coord at = box.min().offsetBy(i, j, k);
        const auto& value = root.getValue(at);
        if constexpr (kChannels<Tree> == 1) {
          *out++ = float(value);
        } else {
          // A staggered grid keeps each component on the cell's lower face.
          for (int c = 0; c < 3; ++c) {
            *out++ =
                float(is_staggered ? (value[c] + root.getValue(at.offsetBy(c == 0, c == 1, c == 2))[c]) / 2
                                   : value[c]);
          }
        }
      }
    }
  }
  return true;
}

void read(std::string_view bytes, const std::string& name, VdbModule::Allocate allocate) {
  vdb::initialize();
  const vdb::GridBase::Ptr grid = load_grid(bytes, name);
  if (read_as<vdb::FloatTree>(*grid, allocate) || read_as<vdb::Vec3STree>(*grid, allocate) ||
      read_as<vdb::DoubleTree>(*grid, allocate) || read_as<vdb::Vec3DTree>(*grid, allocate)) {
    return;
  }
  throw std::runtime_error("the grid holds " + grid->valueType() + ", not real numbers or vectors of them");
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const VdbModule fieldbake_vdb_module{write, read};

}  // namespace fieldbake
