#include "formats/image/exr_claims.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include "core/error.h"
#include "formats/cursor.h"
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
  Cursor file{bytes, "the EXR file is cut short: it ends in its header"};
  file.number<int32_t>();  // the magic number
  const bool has_parts = Imf::isMultiPart(file.number<int32_t>());
  // An attribute is a name, a type, a size and a value. An empty name ends a header, and an empty header ends
  // a list of them.
  do {
    while (!file.take_until('\0').empty()) {
      file.take_until('\0');
      file.take_counted();
    }
  } while (has_parts && !file.rest.starts_with('\0'));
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
