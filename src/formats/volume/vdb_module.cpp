// Grids are made by OpenVDB's registry and only cast here: constructing one would compile every virtual
// function of its tree again, which takes several times as long as all of this file.
#include "formats/volume/vdb_module.h"

#include <openvdb/io/Archive.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <sstream>
#include <stdexcept>

namespace fieldbake {
namespace {

namespace vdb = openvdb;

/// The cells of the bake, from index 0: the active voxels alone may span less.
constexpr const char* kSizeKey = "fieldbake:size";

template <class Tree>
Tree& tree_of(vdb::GridBase& grid) {
  return static_cast<Tree&>(grid.baseTree());
}

template <class Value>
Vec3 vec3_of(const Value& value) {
  if constexpr (vdb::VecTraits<Value>::IsVec) {
    return {double(value[0]), double(value[1]), double(value[2])};
  } else {
    return {double(value)};
  }
}

template <class Tree>
void fill_tree(Tree& tree, const VdbOutput& output, const typename Tree::ValueType& background) {
  using Leaf = typename Tree::LeafNodeType;
  constexpr int kSide = Leaf::DIM;
  // Within a level set's surface, the negative of its background is inactive too.
  const auto inside = output.grid_class == kLevelSet ? -background : background;
  tree.root().setBackground(background, /*updateChildNodes=*/false);
  const auto [nx, ny, nz] = output.layout.size;
  std::vector<typename Tree::ValueType> rows(size_t(nx) * kSide);
  for (int k = 0; k < nz; ++k) {
    for (int first_j = 0; first_j < ny; first_j += kSide) {
      const int count = std::min(kSide, ny - first_j);
      const size_t first_row = size_t(k) * ny + first_j;
      output.read_rows(first_row, first_row + count, reinterpret_cast<float*>(rows.data()));
      Leaf* leaf = nullptr;
      for (int i = 0; i < nx; ++i) {
        if (i % kSide == 0) leaf = nullptr;
        for (int j = 0; j < count; ++j) {
          const auto& value = rows[size_t(j) * nx + i];
          if (value == background) continue;
          if (!leaf) leaf = tree.root().touchLeaf({i, first_j, k});
          const vdb::Index offset = Leaf::coordToOffset({i, j, k});
          leaf->setValueOnly(offset, value);
          leaf->setActiveState(offset, value != inside);
        }
      }
    }
  }
}

vdb::GridBase::Ptr make_grid(const VdbOutput& output) {
  const GridLayout& layout = output.layout;
  const bool is_scalar = layout.channels == 1;
  const vdb::Vec3s background(layout.background.data());
  vdb::GridBase::Ptr grid =
      vdb::GridBase::createGrid(is_scalar ? vdb::FloatGrid::gridType() : vdb::Vec3SGrid::gridType());
  if (is_scalar) {
    fill_tree(tree_of<vdb::FloatTree>(*grid), output, background[0]);
  } else {
    fill_tree(tree_of<vdb::Vec3STree>(*grid), output, background);
    grid->setVectorType(output.is_vectors ? vdb::VEC_CONTRAVARIANT_RELATIVE : vdb::VEC_INVARIANT);
  }
  grid->setName(output.name);
  grid->setGridClass(vdb::GridBase::stringToGridClass(std::string(output.grid_class)));
  grid->setSaveFloatAsHalf(output.as_halves);
  grid->insertMeta(kSizeKey, vdb::Vec3IMetadata(vdb::Vec3i(layout.size.data())));
  const Vec3 cell = layout.cell_size(), origin = layout.centre(0, 0, 0);
  grid->transform().postScale({cell.x, cell.y, cell.z});
  grid->transform().postTranslate({origin.x, origin.y, origin.z});
  return grid;
}

/// Unlike io::Stream, writes the offsets that let Blender and Houdini list a file without loading it.
struct SeekableArchive : vdb::io::Archive {
  void save(const vdb::GridCPtrVec& grids, std::ostream& stream) const {
    write(stream, grids, /*seekable=*/true);
  }
};

std::string write(std::span<const VdbOutput> outputs) {
  vdb::initialize();
  vdb::GridCPtrVec grids;
  size_t most_bytes = 0;
  for (const VdbOutput& output : outputs) most_bytes += grids.emplace_back(make_grid(output))->memUsage();
  // Pages that are reserved and never written cost nothing, whereas growing would copy the file.
  std::string room;
  room.reserve(most_bytes);
  std::ostringstream stream(std::move(room));
  stream.exceptions(std::ios::badbit | std::ios::failbit);
  SeekableArchive().save(grids, stream);
  return std::move(stream).str();
}

struct MemoryBuffer : std::streambuf {
  explicit MemoryBuffer(std::string_view bytes) {
    char* first = const_cast<char*>(bytes.data());
    setg(first, first, first + bytes.size());
  }
};

vdb::GridPtrVecPtr load_grids(std::string_view bytes) {
  MemoryBuffer buffer(bytes);
  std::istream stream(&buffer);
  // Left alone, OpenVDB reads on past the end of a file.
  stream.exceptions(std::ios::badbit | std::ios::failbit);
  try {
    return vdb::io::Stream(stream, /*delayLoad=*/false).getGrids();
  } catch (const std::exception& error) {
    if (stream.eof()) throw std::runtime_error("the file is cut off");
    throw std::runtime_error("the file is damaged: " + std::string(error.what()).substr(0, 100));
  }
}

template <class Tree>
void attach_if_it_is(const vdb::GridBase::Ptr& grid, VdbInput& input) {
  if (grid->type() != Tree::treeType()) return;
  input.channels = vdb::VecTraits<typename Tree::ValueType>::Size;
  input.background = vec3_of(tree_of<Tree>(*grid).background());
  input.voxel = [grid, &root = tree_of<Tree>(*grid).root()](Vec3 index) {
    const Vec3 at = max(min(index, Vec3::all(INT32_MAX)), Vec3::all(INT32_MIN));
    return vec3_of(root.getValue({int(at.x), int(at.y), int(at.z)}));
  };
}

template <class... Trees>
void attach_voxels(const vdb::GridBase::Ptr& grid, VdbInput& input) {
  (attach_if_it_is<Trees>(grid, input), ...);
}

VdbInput describe(const vdb::GridBase::Ptr& grid) {
  VdbInput input{.name = grid->getName(),
                 .value_type = grid->valueType(),
                 .grid_class = vdb::GridBase::gridClassToString(grid->getGridClass()),
                 .is_invariant = grid->getVectorType() == vdb::VEC_INVARIANT,
                 .is_linear = grid->transform().isLinear()};
  vdb::CoordBBox box = grid->evalActiveVoxelBoundingBox();
  // Another program may have kept the record while it moved the voxels.
  if (const auto size = grid->getMetadata<vdb::Vec3IMetadata>(kSizeKey)) {
    const vdb::Coord counts = vdb::Coord::maxComponent(vdb::Coord(size->value()), vdb::Coord(0));
    const vdb::CoordBBox whole(vdb::Coord(0), counts.offsetBy(-1));
    input.records_box = !whole.empty() && (box.empty() || whole.isInside(box));
    if (input.records_box) box = whole;
  }
  if (!box.empty()) input.indices = {vec3_of(box.min().asVec3d()), vec3_of(box.max().asVec3d())};
  input.world_from_index = [grid](Vec3 index) {
    return vec3_of(grid->transform().indexToWorld(vdb::Vec3d(index.x, index.y, index.z)));
  };
  attach_voxels<vdb::FloatTree, vdb::DoubleTree, vdb::Int32Tree, vdb::Int64Tree, vdb::BoolTree, vdb::MaskTree,
                vdb::Vec3STree, vdb::Vec3DTree, vdb::Vec3ITree>(grid, input);
  return input;
}

std::vector<VdbInput> read(std::string_view bytes) {
  vdb::initialize();
  const vdb::GridPtrVecPtr grids = load_grids(bytes);
  std::vector<VdbInput> inputs;
  std::ranges::transform(*grids, std::back_inserter(inputs), describe);
  return inputs;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const VdbModule fieldbake_vdb_module{write, read};

}  // namespace fieldbake
