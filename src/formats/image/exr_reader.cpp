#include "formats/image/exr_reader.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfStringAttribute.h>
#include <ImfTiledInputPart.h>
#include <fmt/core.h>

#include <cstring>

#include "core/error.h"
#include "core/parallel.h"
#include "formats/image/exr_claims.h"
#include "formats/image/exr_unzip.h"
#include "formats/limits.h"

namespace fieldbake {
namespace {

class MemoryStream : public Imf::IStream {
 public:
  explicit MemoryStream(std::string_view bytes) : IStream(""), bytes_(bytes) {}

  bool read(char* into, int count) override {
    const char* from = take(count);
    if (count > 0) std::memcpy(into, from, count);
    return position_ < bytes_.size();
  }
  uint64_t tellg() override { return position_; }
  void seekg(uint64_t position) override { position_ = position; }

 private:
  const char* take(int count) {
    if (count < 0 || position_ > bytes_.size() || size_t(count) > bytes_.size() - position_) {
      throw Iex::InputExc("The file is cut short.");
    }
    return bytes_.data() + std::exchange(position_, position_ + count);
  }

  std::string_view bytes_;
  uint64_t position_ = 0;
};

Window window_of(const Imath::Box2i& box) {
  return {box.min.x, box.min.y, box.max.x - box.min.x + 1, box.max.y - box.min.y + 1};
}

/// A part with room for the samples of `data`.
ExrPart make_part(const Imf::Header& header, const Imath::Box2i& data) {
  ExrPart part{header.hasName() ? header.name() : "", window_of(data), window_of(header.displayWindow())};
  for (auto entry = header.begin(); entry != header.end(); ++entry) {
    const auto* text = dynamic_cast<const Imf::StringAttribute*>(&entry.attribute());
    if (text) part.texts[entry.name()] = text->value();
  }
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
    part.channels.push_back({entry.name()});
  }
  if (double(part.data.pixels()) * part.channels.size() > 4 * kMostCells) {
    throw bad_input(fmt::format("{} channels of {} x {} pixels are over the limit of 2^33 samples",
                                part.channels.size(), part.data.width, part.data.height));
  }
  check_picture_memory(part.data.width, part.data.height, part.channels.size() * sizeof(float));
  for (Channel& channel : part.channels) {
    channel.values.resize(part.data.pixels());
    if (header.channels()[channel.name].type == Imf::UINT) channel.integers.resize(part.data.pixels());
  }
  return part;
}

/// Spreads the samples at the start of each row, and in the first rows, over the pixels that they cover.
template <class T>
void widen(Buffer<T>& samples, const Window& data, const Imf::Channel& stored) {
  if (samples.empty() || (stored.xSampling == 1 && stored.ySampling == 1)) return;
  for (size_t y = data.height; y-- > 0;) {
    for (size_t x = data.width; x-- > 0;) {
      samples[y * data.width + x] = samples[y / stored.ySampling * data.width + x / stored.xSampling];
    }
  }
}

/// `read` fills the frame buffer that it is given.
void read_samples(const Imf::Header& header, ExrPart& part, FunctionRef<void(const Imf::FrameBuffer&)> read) {
  const Window& data = part.data;
  Imf::FrameBuffer frame;
  for (Channel& channel : part.channels) {
    const Imf::Channel& stored = header.channels()[channel.name];
    const bool whole = stored.type == Imf::UINT;
    const void* first = whole ? static_cast<void*>(channel.integers.data()) : channel.values.data();
    frame.insert(channel.name, Imf::Slice::Make(whole ? Imf::UINT : Imf::FLOAT, first, {data.x, data.y},
                                                data.width, data.height, 4, size_t{4} * data.width,
                                                stored.xSampling, stored.ySampling));
  }
  read(frame);
  for (Channel& channel : part.channels) {
    widen(channel.integers, data, header.channels()[channel.name]);
    std::ranges::copy(channel.integers, channel.values.begin());
    if (channel.integers.empty()) widen(channel.values, data, header.channels()[channel.name]);
  }
}

/// Whether the part is the usual kind, which `unzip_rows` takes in place of the library.
bool is_plain_zip(const Imf::Header& header) {
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
    const Imf::Channel& stored = entry.channel();
    if (stored.type == Imf::UINT || stored.xSampling != 1 || stored.ySampling != 1) return false;
  }
  return header.type() == Imf::SCANLINEIMAGE &&
         (header.compression() == Imf::ZIP_COMPRESSION || header.compression() == Imf::ZIPS_COMPRESSION);
}

void read_plain_zip(Imf::InputPart& input, MemoryStream& stream, std::string_view bytes, ExrPart& part) {
  const Window& data = part.data;
  const int rows = input.header().compression() == Imf::ZIP_COMPRESSION ? 16 : 1;
  std::vector<std::string_view> chunks;
  for (int y = 0; y < data.height; y += rows) {
    const char* copy = nullptr;
    int size = 0;
    input.rawPixelData(data.y + y, copy, size);
    chunks.push_back(bytes.substr(stream.tellg() - size, size));
  }
  std::vector<ZippedChannel> channels;
  channels.reserve(part.channels.size());
  for (Channel& channel : part.channels) {
    channels.push_back({channel.values.data(), input.header().channels()[channel.name].type == Imf::HALF});
  }
  unzip_rows(chunks, rows, data.width, data.height, channels);
}

class ExrFile {
 public:
  explicit ExrFile(std::string_view bytes) : bytes_(bytes), stream_(bytes), file_(stream_, 0, false) {}

  int parts() const { return file_.parts(); }

  ExrPart read(int index) {
    const Imf::Header& header = checked_header(index);
    ExrPart part = make_part(header, header.dataWindow());
    Imf::InputPart input(file_, index);
    if (is_plain_zip(header)) {
      read_plain_zip(input, stream_, bytes_, part);
      return part;
    }
    read_samples(header, part, [&](const Imf::FrameBuffer& frame) {
      input.setFrameBuffer(frame);
      input.readPixels(header.dataWindow().min.y, header.dataWindow().max.y);
    });
    return part;
  }

  void read_with_levels(int index, std::vector<ExrPart>& parts) {
    const Imf::Header& header = checked_header(index);
    if (header.type() != Imf::TILEDIMAGE) return parts.push_back(read(index));
    Imf::TiledInputPart input(file_, index);
    for (int y = 0; y < input.numYLevels(); ++y) {
      for (int x = 0; x < input.numXLevels(); ++x) {
        if (!input.isValidLevel(x, y)) continue;
        ExrPart& part = parts.emplace_back(make_part(header, input.dataWindowForLevel(x, y)));
        if (x + y > 0) part.name += fmt::format("{}level {},{}", part.name.empty() ? "" : " ", x, y);
        read_samples(header, part, [&](const Imf::FrameBuffer& frame) {
          input.setFrameBuffer(frame);
          input.readTiles(0, input.numXTiles(x) - 1, 0, input.numYTiles(y) - 1, x, y);
        });
      }
    }
  }

 private:
  const Imf::Header& checked_header(int index) const {
    const Imf::Header& header = file_.header(index);
    if (Imf::isDeepData(header.type())) throw bad_input("deep EXR files are not supported; flatten it first");
    if (!file_.partComplete(index)) throw bad_input("the EXR file is unfinished: some pixels are missing");
    check_exr_pixels_fit(header, bytes_.size());
    return header;
  }

  std::string_view bytes_;
  MemoryStream stream_;
  Imf::MultiPartInputFile file_;
};

/// Opens the file for `use`, and turns the library's exceptions into ours.
void with_file(std::string_view bytes, FunctionRef<void(ExrFile&)> use) {
  [[maybe_unused]] static const bool kLimited = [] {
    Imf::Header::setMaxImageSize(kLongestPictureSide, kLongestPictureSide);
    Imf::Header::setMaxTileSize(kLongestPictureSide, kLongestPictureSide);
    return true;
  }();
  if (!is_exr(bytes)) throw bad_input("not an EXR file");
  check_exr_attributes_fit(bytes);
  try {
    ExrFile file(bytes);
    use(file);
  } catch (const Iex::BaseExc& error) {
    // The library's messages start with the stream's name in quotes, and ours has none.
    std::string_view cause = error.what();
    if (const size_t name = cause.rfind("\"\". "); name != cause.npos) cause.remove_prefix(name + 4);
    throw bad_input(fmt::format("not a readable EXR file: {}", cause));
  }
}

}  // namespace

const Channel* ExrPart::find(std::string_view channel) const {
  const auto found = std::ranges::find(channels, channel, &Channel::name);
  return found == channels.end() ? nullptr : &*found;
}

void ExrPart::interleave(const std::vector<std::string>& names, const Window& window,
                         std::span<float> out) const {
  const size_t stride = names.size();
  const int64_t left = int64_t{window.x} - data.x, top = int64_t{window.y} - data.y;
  const int64_t first = std::max<int64_t>(0, -left),
                last = std::min<int64_t>(window.width, data.width - left);
  parallel_for(window.height, 1 + 16384 / window.width, [&](size_t begin, size_t end) {
    for (auto y = int64_t(begin); y < int64_t(end); ++y) {
      const std::span row = out.subspan(y * window.width * stride, window.width * stride);
      std::ranges::fill(row, 0);
      if (top + y < 0 || top + y >= data.height) continue;
      for (size_t c = 0; c < stride; ++c) {
        const Channel* channel = find(names[c]);
        for (int64_t x = first; channel && x < last; ++x) {
          row[x * stride + c] = channel->values[(top + y) * data.width + left + x];
        }
      }
    }
  });
}

Grid ExrPart::interleave(const std::vector<std::string>& names, const Window& window) const {
  check_picture_size(window.width, window.height);
  check_picture_memory(window.width, window.height, names.size() * sizeof(float));
  Grid grid(GridLayout::image(window.width, window.height, int(names.size())));
  grid.names = names;
  interleave(names, window, grid.values);
  return grid;
}

bool is_exr(std::string_view bytes) { return bytes.starts_with("\x76\x2f\x31\x01"); }

ExrPart decode_first_exr_part(std::string_view bytes) {
  ExrPart part;
  with_file(bytes, [&](ExrFile& file) { part = file.read(0); });
  return part;
}

std::vector<ExrPart> decode_exr(std::string_view bytes) {
  std::vector<ExrPart> parts;
  with_file(bytes, [&](ExrFile& file) {
    for (int i = 0; i < file.parts(); ++i) file.read_with_levels(i, parts);
  });
  return parts;
}

}  // namespace fieldbake
