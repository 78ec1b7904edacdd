#include "formats/volume/grid_file.h"

#include <rapidcheck.h>

#include <bit>

#include "core/error.h"
#include "core/hash.h"
#include "formats/bytes.h"
#include "formats/half.h"
#include "formats/image/image_reader.h"
#include "formats/volume/atlas.h"
#include "formats/volume/grid_import.h"
#include "formats/volume/statistics.h"
#include "support/every_cpu.h"

namespace fieldbake {
namespace {

using namespace std::string_literals;

constexpr std::array kAllAxes{Axes::kYUp, Axes::kUnity, Axes::kUnreal, Axes::kBlender};

std::string encoded(std::string_view extension, const Grid& grid, const GridOptions& options = {},
                    const GridHints& hints = {}) {
  std::string bytes;
  encode_grid(
      extension, grid, options, hints, [&](std::string_view more) { bytes += more; },
      [](const std::string&) {});
  return bytes;
}

std::string warnings_of(std::string_view extension, const Grid& grid, const GridOptions& options = {}) {
  std::string all;
  encode_grid(
      extension, grid, options, {}, [](std::string_view) {}, [&](const std::string& one) { all += one; });
  return all;
}

Grid decode_grid_as_stored(std::string_view extension, std::string_view bytes) {
  return decode_stored_grid(extension, bytes).grid;
}

Grid imported(std::string_view extension, std::string_view bytes, const GridImport& import) {
  return import_grid(extension, bytes, import, [](const std::string& warning) { FAIL(warning); });
}

Grid grid_of(const GridLayout& layout, const std::vector<float>& values) {
  Grid grid(layout);
  REQUIRE(values.size() == grid.values.size());
  std::ranges::copy(values, grid.values.begin());
  return grid;
}

/// Multiples of 1/4 within -4..4, which halves hold exactly, even in centimetres.
Grid scattered(const GridLayout& layout, uint64_t seed = 1) {
  Grid grid(layout);
  for (size_t i = 0; i < grid.values.size(); ++i)
    grid.values[i] = float(Digest{seed}.then(i).low % 33) / 4 - 4;
  return grid;
}

std::vector<float> values_of(const Grid& grid) { return {grid.values.begin(), grid.values.end()}; }

uint16_t half_of(float value) {
  uint16_t half = 0;
  halves_from_floats({&value, 1}, &half);
  return half;
}

const GridLayout kVolume{3, {5, 4, 6}, 3, {{-1, 0, 2}, {4, 2, 5}}};

TEST_CASE("halves round to nearest, ties to even, and finite values stay finite") {
  std::vector<float> floats;
  std::vector<uint16_t> expected;
  for (int half = 0; half < 0x7BFF; ++half) {
    const int exponent = half >> 10, fraction = half & 1023;
    const float value =
        exponent == 0 ? std::ldexp(float(fraction), -24) : std::ldexp(float(1024 + fraction), exponent - 25);
    if (float_from_half(half) != value) FAIL("half " << half);
    const float tie = (value + float_from_half(half + 1)) / 2;
    floats.insert(floats.end(), {value, -value, std::nextafter(tie, 0.0F), tie, std::nextafter(tie, 1e9F)});
    for (const int nearest : {half, half | 0x8000, half, half + half % 2, half + 1})
      expected.push_back(nearest);
  }
  check_same_on_every_cpu([&] {
    std::vector<uint16_t> halves(floats.size());
    halves_from_floats(floats, halves.data());
    CHECK((halves == expected));
    CHECK(half_of(1e30F) == 0x7BFF);
    CHECK(half_of(-65520.0F) == 0xFBFF);
    CHECK(half_of(float(-kInfinity)) == 0xFC00);
    CHECK(std::isnan(float_from_half(half_of(std::nanf("")))));
    return halves;
  });
}

TEST_CASE(".vf and .fga match bytes laid out by hand") {
  const Grid wind = grid_of({3, {1, 1, 2}, 3, {{0, 1, 2}, {1, 3, 5}}}, {1, 2, 0.5, -2, 0, 4});
  CHECK(encoded(".vf", wind) ==
        "VF_V\1\0\1\0\2\0"
        "\0\0\0\xC0\0\0\0\0\0\0\x80\xC0"
        "\0\0\x80\x3F\0\0\0\x40\0\0\0\xBF"s);
  CHECK(encoded(".fga", wind) == "2,1,1,\n-500,0,100,\n-200,100,300,\n-400,-200,0,\n-50,100,200,");
  CHECK(encoded(".vf", grid_of(GridLayout::image(2, 1, 1), {1, 2})) ==
        "VF_F\2\0\1\0\1\0\0\0\x80\x3F\0\0\0\x40"s);

  const Grid flat = grid_of(GridLayout::image(1, 2, 2), {1, 2, 3, 4});
  CHECK(encoded(".fga", flat) == "1,2,1,\n0,0,0,\n1,2,1,\n1,2,0,\n3,4,0,");
  CHECK(encoded(".fga", flat, {.flip_y = true}) == "1,2,1,\n0,-2,0,\n1,0,1,\n3,-4,0,\n1,-2,0,");
}

TEST_CASE("a .dds header matches one laid out by hand") {
  const auto header = [](const std::map<size_t, uint32_t>& particular) {
    std::string bytes = "DDS " + std::string(144, '\0');
    for (const auto& words :
         {particular, {{4, 124}, {12, 4}, {16, 5}, {28, 1}, {76, 32}, {80, 4}, {140, 1}}}) {
      for (const auto& [offset, word] : words) set_number_at(bytes, offset, word);
    }
    return bytes.replace(84, 4, "DX10");
  };
  const std::string volume = encoded(".dds", Grid(kVolume, 2), {.precision = Precision::kHalf});
  CHECK(volume.substr(0, 148) ==
        header({{8, 0x0080100F}, {20, 40}, {24, 6}, {108, 0x1008}, {112, 0x200000}, {128, 10}, {132, 4}}));
  CHECK(volume.substr(148, 8) == "\0\x40\0\x40\0\x40\0\x3C"s);
  CHECK(volume.size() == 148 + kVolume.cells() * 8);
  CHECK(encoded(".dds", Grid(GridLayout::image(5, 4, 1), 2)).substr(0, 148) ==
        header({{8, 0x100F}, {20, 20}, {24, 1}, {108, 0x1000}, {128, 41}, {132, 3}}));
}

TEST_CASE("axes move cells, components and bounds together") {
  const std::array<Mat3, 4> matrices{Mat3{}, Mat3::diagonal({1, 1, -1}),
                                     Mat3{{{{0, 0, -100}, {100, 0, 0}, {0, 100, 0}}}},
                                     Mat3{{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}}};
  // Wider than a band of rows, and no multiple of one.
  const Grid grid = scattered({3, {70, 3, 11}, 3, {{-1, 0, 2}, {4, 2, 5}}});
  for (const Axes axes : kAllAxes) {
    for (const bool flip_y : {false, true}) {
      const Mat3 m = Mat3::diagonal({1, flip_y ? -1.0 : 1.0, 1}) * matrices[int(axes)];
      const Grid stored =
          decode_grid_as_stored(".fga", encoded(".fga", grid, {.axes = axes, .flip_y = flip_y}));
      double worst = 0;
      for (int cell = 0; cell < int(grid.layout.cells()); ++cell) {
        const int i = cell % 70, j = cell / 70 % 3, k = cell / 210;
        const GridSample found = sample(stored, m * grid.layout.centre(i, j, k));
        const float* v = grid.at(i, j, k);
        worst = std::max(worst, length(Vec3{found[0], found[1], found[2]} - m * Vec3{v[0], v[1], v[2]}));
      }
      CHECK(worst < 1e-9);
    }
  }
}

TEST_CASE("divergence is measured against its terms, and survives all axes") {
  const auto linear = [](Vec3 slopes) {
    Grid grid(kVolume);
    for (int cell = 0; cell < int(kVolume.cells()); ++cell) {
      const Vec3 p = kVolume.centre(cell % 5, cell / 5 % 4, cell / 20), v = slopes * p + Vec3{p.y, p.z, p.x};
      for (int c = 0; c < 3; ++c) grid.values[cell * 3 + c] = float(v[c]);
    }
    return grid;
  };
  CHECK(statistics_of(linear({2, 2, 2}), true).divergence.value_or(0) == Approx(3));
  for (const Axes axes : kAllAxes) {
    for (const bool flip_y : {false, true}) {
      for (const char* extension : {".fga", ".vdb", ".exr"}) {
        const std::string bytes = encoded(extension, linear({1, 2, -3}), {.axes = axes, .flip_y = flip_y});
        CHECK(statistics_of(decode_grid_as_stored(extension, bytes), true).divergence.value_or(1) < 1e-6);
      }
    }
  }
}

TEST_CASE("every format reads back what it wrote") {
  for (const std::string& extension : grid_extensions()) {
    const auto property = [&] {
      const auto pick = [](int low, int high) {
        return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
      };
      GridLayout layout{.dimensions = pick(2, 3)};
      layout.channels = extension == ".fga" || pick(0, 1) ? layout.dimensions : 1;
      for (int axis = 0; axis < layout.dimensions; ++axis) {
        layout.size[axis] = pick(axis == 0 ? 5 : 1, 12);
        layout.bounds.min[axis] = pick(-20, 20) / 4.0;
        layout.bounds.max[axis] = layout.bounds.min[axis] + pick(1, 20) / 2.0;
      }
      const Grid grid = scattered(layout, pick(0, 1000));
      GridOptions options{Precision(pick(0, 1)), Compression(pick(0, 2)), Axes(pick(0, 3)), pick(0, 1) == 1};
      if (pick(0, 1)) options.columns = 1;
      const bool is_scaled = options.axes == Axes::kUnreal && layout.channels == 3;
      if (extension == ".png") options.range = is_scaled ? Interval{-400, 400} : Interval{-4, 4};
      const bool has_bounds = extension == ".fga" || extension == ".vdb" || extension == ".exr";
      GridImport import{options.axes, options.flip_y, layout.dimensions, layout.size, options.columns};
      if (layout.dimensions == 2) import.columns = {};
      if (!has_bounds) import.bounds = layout.bounds;
      import.range = options.range;

      const Grid back = imported(extension, encoded(extension, grid, options), import);
      RC_ASSERT(back.layout.channels == layout.channels);
      RC_ASSERT(length(back.layout.bounds.min - layout.bounds.min) < 1e-12);
      RC_ASSERT(length(back.layout.bounds.max - layout.bounds.max) < 1e-12);
      for (size_t i = 0; i < grid.values.size(); ++i) {
        RC_ASSERT(std::abs(back.values[i] - grid.values[i]) <= (options.range ? 4.001 / 255 : 0));
      }
    };
    rc::detail::TestParams seeded;
    seeded.seed = 3;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, seeded);
    INFO(extension << ": " << rc::toString(result));
    CHECK(result.is<rc::detail::SuccessResult>());
  }
}

TEST_CASE("a 2D grid comes back as 2D unaided") {
  for (const int channels : {1, 2}) {
    const Grid grid = scattered(GridLayout::image(7, 5, channels));
    for (const std::string& extension : grid_extensions()) {
      if (extension == ".png" || (extension == ".fga" && channels == 1)) continue;
      INFO(extension);
      const Grid back = imported(extension, encoded(extension, grid), {});
      CHECK((back.layout == grid.layout));
      CHECK(values_of(back) == values_of(grid));
    }
  }
}

TEST_CASE("files have the same bytes on every CPU") {
  Grid grid = scattered({3, {40, 70, 6}, 3, {{0, 0, 0}, {1, 2, 0.2}}});
  for (float& value : grid.values) value /= 3;
  check_same_on_every_cpu([&] {
    Digest all = digest_of(encoded(".png", grid, {.preview = true}));
    for (const std::string& extension : grid_extensions()) {
      all = all.then(encoded(extension, grid, {.precision = Precision::kHalf}));
    }
    return all;
  });
}

TEST_CASE("a cut-off or mislabelled file is refused") {
  const auto is_refused = [](std::string_view extension, std::string_view bytes) {
    try {
      decode_grid_as_stored(extension, bytes);
      return false;
    } catch (const Error& error) {
      return error.fault() == Fault::kInput;
    }
  };
  for (const std::string& extension : grid_extensions()) {
    const std::string bytes = encoded(extension, scattered(kVolume));
    // A cut within the last number of a text cannot be seen.
    const size_t end = extension == ".fga" ? bytes.rfind(',', bytes.size() - 2) : bytes.size() - 1;
    CHECK(is_refused(extension, bytes.substr(0, end)));
    for (size_t size = 0; size < end; size += 1 + size / 16) {
      if (!is_refused(extension, bytes.substr(0, size))) FAIL(extension << " cut to " << size);
    }
    for (const std::string& other : grid_extensions())
      CHECK(is_refused(other, bytes) == (other != extension));
  }
}

TEST_CASE("a header's size is checked before memory is taken") {
  const auto check = [](std::string_view extension, const std::string& bytes, const char* cause) {
    CHECK_THROWS_WITH(decode_grid_as_stored(extension, bytes), ContainsSubstring(cause));
  };
  check(".vf", "VF_V\0\5\0\5\0\5"s, "take 25165824000 bytes, but 0 follow");
  check(".vf", "VF_V\xFF\xFF\xFF\xFF\xFF\xFF", "limit of 2^31 cells");
  check(".vf", "VF_F\1\0\0\0\1\0"s, "whole numbers from 1");
  check(".vf", "VF_F\1\0\1\0\1\0"s + "12345", "too long");
  check(".fga", "1200,1200,1200,0,0,0,1,1,1,1,2,3", "cut off");
  check(".fga", "1.5,1,1,0,0,0,1,1,1,1,2,3", "whole numbers from 1");
  check(".fga", "nan,1,1,0,0,0,1,1,1,1,2,3", "whole numbers from 1");
  check(".fga", "1,1,1,0,0,0,inf,1,1,1,2,3", "not finite");
  std::string dds = encoded(".dds", Grid(kVolume, 0));
  set_number_at<uint32_t>(dds, 24, 100'000'000);
  check(".dds", dds, "cut off");
  std::string npy = encoded(".npy", Grid(kVolume, 0));
  check(".npy", npy.replace(npy.find("(6, 4, 5, 3), }      "), 21, "(999, 999, 999, 3), }"), "cut off");
}

TEST_CASE(".fga is read in the forms that exporters give it") {
  for (const std::string& text :
       {"2,1,1,0,0,0,2,1,1,1,2,3,-4,0.5,0"s,
        "\xEF\xBB\xBF"
        "2,1,1,\r\n0,0,0,\r\n2,1,1,\r\n1,2,3,\r\n-4,.5,0,\r\n\r\n"s,
        " 2.000000, 1.000000 ,1e0,\t0,0,0,2,1,1,+1,2.,3E+00,-40e-1,0.5,1e-60,\0"s}) {
    CHECK(values_of(decode_grid_as_stored(".fga", text)) == std::vector<float>{1, 2, 3, -4, 0.5, 0});
  }
  const auto read = [](const char* text) { return imported(".fga", text, {}); };
  CHECK_THROWS_WITH(read("1,1,1\n0,0,0\n1,1,1\n1,2,3"), ContainsSubstring("line 1: '1' lacks a comma"));
  CHECK_THROWS_WITH(read("1 1 1 0 0 0 1 1 1 1 2 3"), ContainsSubstring("only commas"));
  CHECK_THROWS_WITH(read("1,1,1,\n0,0,0,\n1,1,1,\n1,x,3"), ContainsSubstring("line 4: 'x' is not a number"));
  CHECK_THROWS_WITH(read("1,1,1,0,0,0,1,1,1,1,,3"), ContainsSubstring("missing"));
  CHECK_THROWS_WITH(read("1,1,1,0,0,0,1,1,1,1,nan,3"), ContainsSubstring("is NaN"));
  CHECK_THROWS_WITH(read("1,1,1,0,0,0,-1,1,1,1,2,3"), ContainsSubstring("inside out"));
}

TEST_CASE("an atlas has no blank tiles") {
  CHECK(atlas_shape(64, {}) == std::array{8, 8});
  CHECK(atlas_shape(32, {}) == std::array{8, 4});
  CHECK(atlas_shape(7, {}) == std::array{7, 1});
  CHECK(atlas_shape(12, 2) == std::array{2, 6});
  CHECK_THROWS_WITH(atlas_shape(12, 5), ContainsSubstring("does not divide"));

  std::vector<GridPtr> frames;
  for (const float v : {0.0F, 2.0F, 4.0F, 6.0F}) {
    frames.push_back(std::make_shared<Grid>(grid_of(GridLayout::image(1, 2, 1), {v, v + 1})));
  }
  CHECK(values_of(pack_flipbook(frames, {})) == std::vector<float>{0, 2, 1, 3, 4, 6, 5, 7});
}

TEST_CASE("what a format or its engine cannot hold is said") {
  const auto warning = [](const std::vector<std::string>& warnings) {
    return warnings.empty() ? "" : warnings[0];
  };
  CHECK_THAT(warning(check_grid_output(".fga", {3, {129, 2, 2}, 3}, {})), ContainsSubstring("128"));
  CHECK(check_grid_output(".fga", {3, {128, 2, 2}, 3}, {}).empty());
  CHECK_THAT(warnings_of(".fga", Grid(kVolume, 656)), ContainsSubstring("65504"));
  CHECK(warnings_of(".fga", Grid(kVolume, 655)).empty());
  CHECK_THAT(warning(check_grid_output(".vf", kVolume, {.precision = Precision::kHalf})),
             ContainsSubstring("no effect"));
  CHECK_THROWS_WITH(check_grid_output(".fga", kVolume.with_channels(1), {}),
                    ContainsSubstring("holds vectors"));
  CHECK_THROWS_WITH(check_grid_output(".vf", GridLayout::image(70000, 1, 1), {}), ContainsSubstring("65535"));
  CHECK_THROWS_WITH(check_grid_output(".exr", {3, {512, 512, 127}, 1}, {}), ContainsSubstring("32768"));
  CHECK_THROWS_WITH(check_grid_output(".vbd", kVolume, {}), ContainsSubstring("did you mean '.vdb'"));
}

std::vector<int> png_codes(const Grid& grid, const GridOptions& options = {}, const GridHints& hints = {}) {
  const Image image = decode_image(encoded(".png", grid, options, hints), {});
  return {image.samples<uint8_t>().begin(), image.samples<uint8_t>().end()};
}

TEST_CASE("a PNG holds data, opacity or a colour map") {
  const Grid row = grid_of(GridLayout::image(3, 1, 1), {0.2F, 0.4F, 1}),
             walls = grid_of(row.layout, {0, 1, 0});
  CHECK(png_codes(row) == std::vector{0, 64, 255});
  CHECK(png_codes(row, {.range = Interval{0, 0.8}}) == std::vector{64, 128, 255});
  CHECK(png_codes(Grid(row.layout, 7)) == std::vector{0, 0, 0});
  CHECK(png_codes(row, {}, {.is_opacity = true}) == std::vector{0, 0, 0, 51, 0, 0, 0, 102, 0, 0, 0, 255});
  CHECK(png_codes(grid_of(GridLayout::image(2, 1, 2), {0, 0, 0.3F, -0.6F})) ==
        std::vector{128, 128, 128, 191, 0, 128});
  CHECK(png_codes(row, {.colormap = ColorMap::kViridis}, {.walls = &walls}) ==
        std::vector{0x44, 0x01, 0x54, 158, 163, 173, 0xFD, 0xE7, 0x25});
}

TEST_CASE("air that is still but for rounding is 128") {
  const Grid flow = grid_of(GridLayout::image(2, 1, 2), {-2e-14F, 2e-14F, -1e-4F, 1});
  CHECK(png_codes(flow) == std::vector{128, 128, 128, 127, 255, 128});
}

TEST_CASE("a range that cuts data off is warned of, in the file's units") {
  const Grid row = grid_of(GridLayout::image(2, 1, 1), {-3, 0.8F});
  CHECK_THAT(warnings_of(".png", row, {.range = Interval{0, 1}}),
             ContainsSubstring("from -3 to 0.8, past the range [0, 1]"));
  CHECK(warnings_of(".png", row, {.range = Interval{-3, 0.8}}).empty());
  CHECK(warnings_of(".png", row, {.range = Interval{0, 1}, .colormap = ColorMap::kMagma}).empty());
  CHECK_THAT(warnings_of(".png", Grid(kVolume, 1), {.axes = Axes::kUnreal, .range = Interval{-1, 1}}),
             ContainsSubstring("from -100 to 100"));
}

TEST_CASE("a volume's preview is upright from the front, and not mirrored from above") {
  // The corner where the picture is brightest, as 0 or 1 from the left and from the top.
  const auto corner = [](const Grid& grid, GridOptions options) {
    options.preview = true;
    const Grid picture = decode_image(encoded(".png", grid, options), {}).to_grid();
    const auto [width, height, depth] = picture.layout.size;
    const int pixel = int(std::ranges::max_element(picture.values) - picture.values.begin()) / 3;
    return std::array{pixel % width * 2 / width, pixel / width * 2 / height};
  };
  Grid wall({3, {2, 2, 1}, 1}, 0), floor({3, {2, 1, 2}, 1}, 0), map(GridLayout::image(2, 2, 1), 0);
  *wall.at(1, 1, 0) = *floor.at(1, 0, 0) = *map.at(1, 1) = 1;
  CHECK(corner(wall, {}) == std::array{1, 0});
  CHECK(corner(wall, {.flip_y = true}) == std::array{1, 1});
  CHECK(corner(floor, {.axes = Axes::kBlender}) == std::array{1, 0});  // +x is right and -z is up
  CHECK(corner(floor, {.axes = Axes::kUnreal}) == std::array{1, 1});   // the same, after a quarter turn
  CHECK(corner(map, {}) == std::array{1, 1});
}

TEST_CASE("a preview's streaks run along the flow of the middle slice") {
  Grid wind({3, {16, 4, 3}, 3, {{0, 0, 0}, {16, 4, 3}}}, 0);
  for (int cell = 0; cell < 16 * 4 * 3; ++cell) wind.values[cell * 3 + (cell / 64 == 1 ? 0 : 1)] = 1;
  const Grid picture = decode_image(encoded(".png", wind, {.preview = true}), {}).to_grid();
  REQUIRE(picture.layout.size == std::array{768, 192, 1});
  double along = 0, across = 0;
  for (int y = 1; y < 192; ++y) {
    for (int x = 1; x < 768; ++x) {
      along += std::abs(picture.at(x, y)[1] - picture.at(x - 1, y)[1]);
      across += std::abs(picture.at(x, y)[1] - picture.at(x, y - 1)[1]);
    }
  }
  CHECK(across > 10 * along);
}

}  // namespace
}  // namespace fieldbake
