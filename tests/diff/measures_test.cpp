// The readers and kernels under `diff`. Its rules are tested through the program.
#include <numeric>
#include <random>

#include "core/error.h"
#include "core/hash.h"
#include "diff/flip.h"
#include "diff/samples.h"
#include "formats/image/exr_unzip.h"
#include "formats/image/exr_writer.h"
#include "formats/image/image_reader.h"
#include "formats/image/png_writer.h"
#include "support/every_cpu.h"

namespace fieldbake {
namespace {

Buffer<float> noise(size_t count, int seed) {
  std::mt19937 random(seed);
  Buffer<float> values(count);
  for (float& value : values) value = float(random() % 1024) / 1024;
  return values;
}

std::string exr_of(int width, int height, const Buffer<float>& values) {
  std::string bytes;
  encode_exr(width, height, {{"R", &values[0], 2, Precision::kHalf}, {"G", &values[1], 2, Precision::kFloat}},
             Compression::kZip, [&](std::string_view more) { bytes += more; });
  return bytes;
}

Image decoded(std::string_view bytes) { return decode_image(bytes, {}); }

/// From the definition in IEEE 754.
double value_of_half(int bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction ? NAN : kInfinity)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 ? -size : size;
}

}  // namespace

TEST_CASE("every half is read exactly") {
  std::vector<uint16_t> halves(65536);
  std::iota(halves.begin(), halves.end(), 0);
  std::vector<float> values(halves.size());
  check_same_on_every_cpu([&] {
    unzip_rows(std::array{bytes_of(halves)}, 1, 65536, 1, std::array{ZippedChannel{values.data(), true}});
    return digest_of(bytes_of(values));
  });
  CHECK(std::ranges::all_of(halves, [&](int bits) {
    return values[bits] == value_of_half(bits) ||
           (std::isnan(values[bits]) && std::isnan(value_of_half(bits)));
  }));
}

TEST_CASE("a zipped EXR of any width reads back on every CPU") {
  for (const int width : {1, 7, 33, 130}) {
    const Buffer<float> values = noise(size_t{2} * width * 37, width);
    const std::string bytes = exr_of(width, 37, values);
    const auto read = [&] {
      return decode_first_exr_part(bytes, {}).interleave({"R", "G"}, {0, 0, width, 37}, MemoryLimit{}).values;
    };
    CHECK((read() == values));
    check_same_on_every_cpu(read);
  }
}

TEST_CASE("no picture that is cut short decodes, and no PNG with a changed byte") {
  std::string png;
  Image image(2, 1, 2, SampleType::kUint8);
  std::ranges::copy(std::array{0, 51, 255, 102}, image.bytes.begin());
  encode_png(
      image, [&](std::string_view more) { png += more; }, Interval{0, 2});
  CHECK((decoded(png).to_grid().values == Buffer<float>{0, 0.2F, 1, 0.4F}));
  CHECK(decoded(png).to_grid().names == std::vector<std::string>{"Y", "A"});
  const std::string hdr = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+Y 2 +X 1\n\x80\x40\x20\x81\x80\x80\x80\x83";
  CHECK((decoded(hdr).to_grid().values == Buffer<float>{4, 4, 4, 1, 0.5, 0.25}));

  for (const std::string& whole : {png, hdr, exr_of(5, 20, noise(200, 1))}) {
    for (size_t cut = 0; cut < whole.size(); ++cut) CHECK_THROWS_AS(decoded(whole.substr(0, cut)), Error);
  }
  for (char& byte : png) {
    byte ^= 4;
    CHECK_THROWS_AS(decoded(png), Error);
    byte ^= 4;
  }
}

TEST_CASE("a picture's size is checked before memory is taken") {
  CHECK_THROWS_WITH(decoded("#?RGBE\n\n-Y 40000 +X 1\n"), ContainsSubstring("32768"));
  CHECK_THROWS_WITH(decoded("#?RGBE\n\n-Y 32768 +X 32768\n"), ContainsSubstring("cut short"));
  std::string exr = exr_of(1, 1, noise(2, 1));
  exr[exr.find("dataWindow") + 31] = 1;  // the third byte of its right edge
  CHECK_THROWS_WITH(decoded(exr), ContainsSubstring("32768"));
}

TEST_CASE("sample errors are those of a plain loop, on every CPU") {
  constexpr size_t kPixels = 70001;
  const std::array<Channel, 4> all{Channel{"", noise(kPixels, 1)},
                                   {"", noise(kPixels, 2)},
                                   {"", noise(kPixels, 3)},
                                   {"", noise(kPixels, 4)}};
  const std::array<ChannelPair, 2> pairs{{{&all[0], &all[1], true}, {&all[2], &all[3], true}}};
  Tally expected;
  for (size_t i = 0; i < kPixels; ++i) {
    bool fails = false;
    for (const ChannelPair& pair : pairs) {
      const double error = std::abs(pair.actual->values[i] - pair.golden->values[i]);
      fails |= error > 0.5 + 0.25 * pair.golden->values[i];
      expected.squares += error * error;
      expected.largest = std::max(expected.largest, error);
    }
    expected.failing += fails ? 1 : 0;
  }
  std::vector<float> heat(kPixels);
  const Tally tally = compare_samples(pairs, {0.5, 0.25}, heat);
  CHECK(tally.failing == expected.failing);
  CHECK(tally.largest == expected.largest);
  CHECK(tally.squares == Approx(expected.squares).epsilon(1e-12));
  CHECK(std::abs(heat[tally.pixel]) == tally.largest);
  CHECK(uint64_t(std::ranges::count_if(heat, [](float error) { return error > 0; })) == expected.failing);
  check_same_on_every_cpu([&] {
    const Tally again = compare_samples(pairs, {0.5, 0.25}, heat);
    return digest_of(bytes_of(heat)).then(again.squares).then(again.pixel);
  });
}

TEST_CASE("FLIP between flat colours is the paper's colour difference") {
  const auto flat = [](Color a, Color b) {
    return measure_flip(
               3, 2, [&](size_t) { return a; }, [&](size_t) { return b; })
        .mean;
  };
  CHECK(flat(Color(0.3), Color(0.3)) == 0);
  CHECK(flat({0, 1, 0}, {0, 0, 1}) == Approx(1).margin(1e-5));
  // Greys differ in lightness alone: 50 against 60, on a scale on which green to blue is 203.3.
  const auto grey = [](double lightness) { return Color(std::pow((lightness + 16) / 116, 3)); };
  CHECK(flat(grey(50), grey(60)) == Approx(0.95 / 0.4 * std::pow(10 / 203.3, 0.7)).margin(2e-4));
}

TEST_CASE("FLIP is symmetric, the same when transposed, and the same on every CPU") {
  constexpr int kWidth = 21, kHeight = 140;
  const Buffer<float> a = noise(kWidth * kHeight + 2, 1), b = noise(kWidth * kHeight + 2, 2);
  const auto first = [&](size_t i) { return Color(a[i], a[i + 1], a[i + 2]); };
  const auto second = [&](size_t i) { return Color(b[i], b[i + 1], b[i + 2]); };
  const auto turned = [](size_t i) { return i % kHeight * kWidth + i / kHeight; };
  const double mean = measure_flip(kWidth, kHeight, first, second).mean;
  CHECK(measure_flip(kWidth, kHeight, second, first).mean == mean);
  CHECK(measure_flip(
            kHeight, kWidth, [&](size_t i) { return first(turned(i)); },
            [&](size_t i) { return second(turned(i)); })
            .mean == Approx(mean).margin(1e-6));
  check_same_on_every_cpu([&] { return measure_flip(kWidth, kHeight, first, second).errors; });
}

}  // namespace fieldbake
