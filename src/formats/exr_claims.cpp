#include "formats/exr_claims.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "formats/bytes.h"
#include "formats/limits.h"

namespace fieldbake {
namespace {

/// A bound on the bytes that the method packs into one.
double most_packing(Imf::Compression method) {
  constexpr double kMostRun = 64;  // 128 equal bytes in two
  switch (method) {
    case Imf::NO_COMPRESSION: return 1;
    case Imf::RLE_COMPRESSION: return kMostRun;
    case Imf::DWAA_COMPRESSION:  // these deflate runs, or two halves for a block of 64 floats
    case Imf::DWAB_COMPRESSION: return kMostRun * kMostDeflation;
    default: return kMostDeflation * 4 / 3;  // PXR24 deflates three bytes of a float; the rest pack less
  }
}

}  // namespace

void check_exr_attributes_fit(std::string_view bytes) {
  std::string_view rest = bytes;
  const auto take = [&](size_t count) {
    if (count > rest.size()) throw bad_input("the EXR file is cut short: it ends in its header");
    return std::exchange(rest, rest.substr(count));
  };
  const auto take_name = [&] { return take(std::min(rest.find('\0'), rest.size()) + 1); };
  const auto take_number = [&] { return number_at<uint32_t>(take(sizeof(uint32_t)), 0); };

  take_number();  // the magic number
  const bool has_parts = Imf::isMultiPart(int(take_number()));
  // An attribute is a name, a type, a size and a value. An empty name ends a header, and an empty header ends
  // a list of them.
  do {
    while (take_name().front() != '\0') {
      take_name();
      take(take_number());
    }
  } while (has_parts && !rest.starts_with('\0'));
}

void check_exr_pixels_fit(const Imf::Header& header, size_t file_size) {
  const Imath::V2i size = header.dataWindow().size() + Imath::V2i(1);
  double stored_bytes = 0;
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
    const Imf::Channel& channel = entry.channel();
    const double samples = double(size.x) / channel.xSampling * size.y / channel.ySampling;
    stored_bytes += samples * (channel.type == Imf::HALF ? 2 : 4);
  }
  if (stored_bytes <= most_packing(header.compression()) * double(file_size)) return;
  throw bad_input(
      fmt::format("the EXR file is cut short: it is too small for {} x {} pixels", size.x, size.y));
}

}  // namespace fieldbake
