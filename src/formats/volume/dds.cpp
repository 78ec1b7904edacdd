// DirectDraw Surface files of floats or halves: a volume texture, or a 2D one.
#include <fmt/core.h>

#include "core/error.h"
#include "formats/bytes.h"
#include "formats/volume/grid_format.h"

namespace fieldbake {
namespace {

/// The magic number, DDS_HEADER and DDS_HEADER_DXT10, as they lie in the file.
struct Header {
  static constexpr uint32_t kHasDepth = 0x800000, kIsComplex = 0x8, kIsCube = 0x200, kIsVolume = 0x200000;
  static constexpr uint32_t kHasFourCc = 0x4, kDx10 = 0x30315844, kTexture2d = 3, kTexture3d = 4,
                            kCubeFlag = 0x4;

  std::array<char, 4> magic{'D', 'D', 'S', ' '};
  uint32_t size = 124;
  uint32_t flags = 0x100F;  // caps, height, width, pitch and pixel format are set
  uint32_t height = 0, width = 0, pitch = 0, depth = 0, mip_count = 1;
  std::array<uint32_t, 11> reserved{};
  uint32_t format_size = 32, format_flags = kHasFourCc, four_cc = kDx10;
  std::array<uint32_t, 5> bit_masks{};
  uint32_t caps = 0x1000, caps2 = 0;  // a texture
  std::array<uint32_t, 3> unused{};
  uint32_t dxgi_format = 0, dimension = kTexture2d, misc_flags = 0, array_size = 1, alpha_mode = 0;
};
static_assert(sizeof(Header) == 148);

struct TexelFormat {
  uint32_t dxgi, d3d9;  ///< its number in a DX10 header, and in an older one
  int channels;
  Precision precision;

  size_t size() const {
    return channels * (precision == Precision::kHalf ? sizeof(uint16_t) : sizeof(float));
  }
};

constexpr uint32_t kNoNumber = UINT32_MAX;
constexpr std::array<TexelFormat, 7> kTexelFormats{{{54, 111, 1, Precision::kHalf},
                                                    {41, 114, 1, Precision::kFloat},
                                                    {34, 112, 2, Precision::kHalf},
                                                    {16, 115, 2, Precision::kFloat},
                                                    {6, kNoNumber, 3, Precision::kFloat},
                                                    {10, 113, 4, Precision::kHalf},
                                                    {2, 116, 4, Precision::kFloat}}};

void check_dds_grid(const GridLayout& layout, const GridOptions&, Warnings&) {
  constexpr int kWidest = UINT32_MAX / 16;  // the bytes of a row are a uint32
  if (layout.size[0] > kWidest) throw bad_input(fmt::format("a .dds file is at most {} cells wide", kWidest));
}

void encode_dds_grid(GridOutput& output, Sink sink) {
  const GridLayout& layout = output.grid.layout();
  // Unreal imports no float format of two or three channels.
  const int channels = layout.channels == 1 ? 1 : 4;
  const TexelFormat& format = *std::ranges::find_if(kTexelFormats, [&](const TexelFormat& known) {
    return known.channels == channels && known.precision == output.options.precision;
  });
  Header header{.height = uint32_t(layout.size[1]),
                .width = uint32_t(layout.size[0]),
                .pitch = uint32_t(layout.size[0] * format.size()),
                .depth = uint32_t(layout.size[2]),
                .dxgi_format = format.dxgi};
  if (layout.dimensions == 3) {
    header.flags |= Header::kHasDepth;
    header.caps |= Header::kIsComplex;
    header.caps2 = Header::kIsVolume;
    header.dimension = Header::kTexture3d;
  }
  sink(bytes_of(std::span(&header, 1)));
  write_texels(output.grid, channels, format.precision, sink);
}

const TexelFormat& texel_format(const Header& header, bool is_dx10) {
  for (const TexelFormat& known : kTexelFormats) {
    const bool matches = is_dx10 ? known.dxgi == header.dxgi_format : known.d3d9 == header.four_cc;
    if (matches && (header.format_flags & Header::kHasFourCc)) return known;
  }
  throw bad_input(fmt::format("the texels{} are compressed or integers; only floats and halves are read",
                              is_dx10 ? fmt::format(", of DXGI format {},", header.dxgi_format) : ""));
}

/// The cells of all the levels under the first.
size_t mip_cells(GridLayout level, uint32_t count) {
  size_t cells = 0;
  for (uint32_t i = 1; i < count && level.cells() > 1; ++i) {
    for (int& side : level.size) side = std::max(1, side / 2);
    cells += level.cells();
  }
  return cells;
}

StoredGrid decode_dds_grid(std::string_view bytes, const GridQuery&) {
  constexpr size_t kOldHeaderSize = offsetof(Header, dxgi_format);
  require_header(bytes, kOldHeaderSize);
  const bool is_dx10 = number_at<uint32_t>(bytes, offsetof(Header, four_cc)) == Header::kDx10;
  const size_t header_size = is_dx10 ? sizeof(Header) : kOldHeaderSize;
  require_header(bytes, header_size);
  Header header;
  bytes.copy(reinterpret_cast<char*>(&header), header_size);

  if (header.size != Header{}.size) throw bad_input("the header is damaged: its size is not 124");
  if ((header.caps2 & Header::kIsCube) || (header.misc_flags & Header::kCubeFlag) || header.array_size > 1) {
    throw bad_input("the file is a cube map or a texture array, not one 2D or volume texture");
  }
  const TexelFormat& format = texel_format(header, is_dx10);
  const bool is_volume = is_dx10 ? header.dimension == Header::kTexture3d : header.caps2 & Header::kIsVolume;
  const Vec3 counts{double(header.width), double(header.height), is_volume ? double(header.depth) : 1};
  const GridLayout layout = layout_from_header(is_volume ? 3 : 2, counts, format.channels);

  std::string_view data = bytes.substr(header_size);
  const size_t top = layout.cells() * format.size(),
               mips = mip_cells(layout, header.mip_count) * format.size();
  if (data.size() >= top && data.size() < top + mips)
    throw bad_input("the file is cut off in its mip levels");
  if (data.size() == top + mips) data.remove_suffix(mips);
  return {.grid = read_texels(data, layout, format.precision), .pads_vector = format.channels > 2};
}

}  // namespace

extern const GridFormat kDds{.extension = ".dds",
                             .magic = "DDS ",
                             .options = "precision",
                             .check = check_dds_grid,
                             .encode = encode_dds_grid,
                             .decode = decode_dds_grid};

}  // namespace fieldbake
