#include "formats/image/exr_unzip.h"

#include <libdeflate.h>

#include <cstring>
#include <memory>

#include "core/buffer.h"
#include "core/error.h"
#include "core/parallel.h"
#include "formats/half.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {

/// Each byte was stored as its difference from the one before, plus 128. Works past `count` to a whole block.
void sum_differences(uint8_t* bytes, size_t count) {
  const hn::CappedTag<uint8_t, 16> block;
  auto before = hn::Set(block, 128);
  for (size_t i = 0; i < count; i += hn::Lanes(block)) {
    auto sum = hn::Add(hn::LoadU(block, bytes + i), hn::Set(block, 128));
#if HWY_TARGET == HWY_SCALAR
    const auto last = sum;
#else
    sum = hn::Add(sum, hn::ShiftLeftBytes<1>(block, sum));
    sum = hn::Add(sum, hn::ShiftLeftBytes<2>(block, sum));
    sum = hn::Add(sum, hn::ShiftLeftBytes<4>(block, sum));
    sum = hn::Add(sum, hn::ShiftLeftBytes<8>(block, sum));
    const auto last = hn::TableLookupBytes(sum, hn::Set(block, 15));
#endif
    hn::StoreU(hn::Add(sum, before), block, bytes + i);
    before = hn::Add(before, last);
  }
}

/// The even bytes were stored first, then the odd ones. Works past `pairs` to a whole vector.
void join_halves(const uint8_t* bytes, size_t pairs, uint16_t* joined) {
  const hn::ScalableTag<uint16_t> wide;
  const hn::Rebind<uint8_t, decltype(wide)> narrow;
  for (size_t i = 0; i < pairs; i += hn::Lanes(wide)) {
    const auto low = hn::PromoteTo(wide, hn::LoadU(narrow, bytes + i));
    const auto high = hn::PromoteTo(wide, hn::LoadU(narrow, bytes + pairs + i));
    hn::StoreU(hn::Or(low, hn::ShiftLeft<8>(high)), wide, joined + i);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {
namespace {

class Unzipper {
 public:
  /// The chunk's `size` bytes of samples, valid until the next call.
  const uint16_t* unzip(std::string_view chunk, size_t size) {
    constexpr size_t kSlack = 64;
    samples_.resize(size / 2 + kSlack);
    if (chunk.size() == size) {  // stored as it was, because deflate would not have shrunk it
      std::memcpy(samples_.data(), chunk.data(), size);
      return samples_.data();
    }
    if (!inflater_) throw std::bad_alloc();
    bytes_.resize(size + kSlack);
    if (libdeflate_zlib_decompress(inflater_.get(), chunk.data(), chunk.size(), bytes_.data(), size,
                                   nullptr)) {
      throw bad_input("not a readable EXR file: its compressed pixels are damaged");
    }
    FIELDBAKE_DISPATCH(sum_differences)(bytes_.data(), size);
    FIELDBAKE_DISPATCH(join_halves)(bytes_.data(), size / 2, samples_.data());
    return samples_.data();
  }

 private:
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_{
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  Buffer<uint8_t> bytes_;
  Buffer<uint16_t> samples_;
};

}  // namespace

void unzip_rows(std::span<const std::string_view> chunks, int rows, int width, int height,
                std::span<const ZippedChannel> channels) {
  size_t row_bytes = 0;
  for (const ZippedChannel& channel : channels) row_bytes += size_t(width) * (channel.is_half ? 2 : 4);

  parallel_for(chunks.size(), 32 / rows, [&](size_t begin, size_t end) {
    Unzipper unzipper;
    for (size_t chunk = begin; chunk < end; ++chunk) {
      const size_t top = chunk * rows, bottom = std::min<size_t>(top + rows, height);
      const uint16_t* samples = unzipper.unzip(chunks[chunk], (bottom - top) * row_bytes);
      for (size_t y = top; y < bottom; ++y) {
        for (const ZippedChannel& channel : channels) {
          if (channel.values && channel.is_half) {
            floats_from_halves({samples, size_t(width)}, channel.values + y * width);
          } else if (channel.values) {
            std::memcpy(channel.values + y * width, samples, sizeof(float) * width);
          }
          samples += channel.is_half ? width : 2 * width;
        }
      }
    }
  });
}

}  // namespace fieldbake
#endif
