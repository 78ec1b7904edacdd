#include "formats/image/exr_reader.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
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

Rect window_of(const Imath::Box2i& box) {
  return {box.min.x, box.min.y, box.max.x - box.min.x + 1, box.max.y - box.min.y + 1};
}

ExrPart describe(const Imf::Header& header) {
  ExrPart part{header.hasName() ? header.name() : "", window_of(header.dataWindow()),
               window_of(header.displayWindow())};
  part.pixel_aspect = header.pixelAspectRatio();
  part.is_cube_map = Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE;
  if (Imf::hasChromaticities(header)) {
    const auto& [red, green, blue, white] = Imf::chromaticities(header);
    part.chromaticities = {red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y};
  }
  for (auto entry = header.begin(); entry != header.end(); ++entry) {
    const auto* text = dynamic_cast<const Imf::StringAttribute*>(&entry.attribute());
    if (text) part.texts[entry.name()] = text->value();
  }
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
    part.channels.push_back({entry.name()});
  }
  return part;
}

/// For the samples of the part's data window.
void make_room(const Imf::Header& header, ExrPart& part, const MemoryLimit& memory) {
  if (double(part.data.pixels()) * part.channels.size() > 4 * kMostCells) {
    throw bad_input(fmt::format("{} channels of {} x {} pixels are over the limit of 2^33 samples",
                                part.channels.size(), part.data.width, part.data.height));
  }
  memory.check_picture(part.data.width, part.data.height, part.channels.size() * sizeof(float));
  for (Channel& channel : part.channels) {
    channel.values.resize(part.data.pixels());
    if (header.channels()[channel.name].type == Imf::UINT) channel.integers.resize(part.data.pixels());
  }
}

bool has_every_sample(const Imf::Channel& stored) { return stored.xSampling == 1 && stored.ySampling == 1; }

/// Spreads the samples at the start of each row, and in the first rows, over the pixels that they cover.
template <class T>
void upsample(Buffer<T>& samples, const Rect& data, const Imf::Channel& stored) {
  if (samples.empty() || has_every_sample(stored)) return;
  for (size_t y = data.height; y-- > 0;) {
    for (size_t x = data.width; x-- > 0;) {
      samples[y * data.width + x] = samples[y / stored.ySampling * data.width + x / stored.xSampling];
    }
  }
}

/// `read` fills the frame buffer that it is given.
void read_samples(const Imf::Header& header, ExrPart& part, FunctionRef<void(const Imf::FrameBuffer&)> read) {
  const Rect& data = part.data;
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
    upsample(channel.integers, data, header.channels()[channel.name]);
    std::ranges::copy(channel.integers, channel.values.begin());
    if (channel.integers.empty()) upsample(channel.values, data, header.channels()[channel.name]);
  }
}

bool all_channels(const Imf::Header& header, bool (*test)(const Imf::Channel&)) {
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
    if (!test(entry.channel())) return false;
  }
  return true;
}

/// Whether the part is the usual kind, which `unzip_rows` takes in place of the library.
bool is_plain_zip(const Imf::Header& header) {
  return header.type() == Imf::SCANLINEIMAGE &&
         (header.compression() == Imf::ZIP_COMPRESSION || header.compression() == Imf::ZIPS_COMPRESSION) &&
         all_channels(header, [](const Imf::Channel& stored) {
           return stored.type != Imf::UINT && has_every_sample(stored);
         });
}

class ExrFile {
 public:
  ExrFile(std::string_view bytes, const MemoryLimit& memory)
      : bytes_(bytes), memory_(memory), stream_(bytes), file_(stream_, 0, false) {}

  int parts() const { return file_.parts(); }
  const Imf::Header& header(int index) const { return file_.header(index); }

  ExrPart read(int index) {
    const Imf::Header& header = checked_header(index);
    ExrPart part = whole_part(header, header.dataWindow());
    Imf::InputPart input(file_, index);
    read_rows(input, part);
    return part;
  }

  void read_channels(int index, const std::vector<std::string>& names, std::span<float> out) {
    constexpr int kBandRows = 256;  // a whole number of chunks, in every compression
    const Imf::Header& header = checked_header(index);
    ExrPart band = describe(header);
    std::erase_if(band.channels,
                  [&](const Channel& one) { return std::ranges::count(names, one.name) == 0; });
    const Rect data = band.data, display = band.display;
    if (data != display) std::ranges::fill(out, 0);

    Imf::InputPart input(file_, index);
    const int rows = all_channels(header, has_every_sample) ? kBandRows : data.height;
    for (int row = 0; row < data.height; row += rows) {
      band.data = {data.x, data.y + row, data.width, std::min(rows, data.height - row)};
      make_room(header, band, memory_);
      read_rows(input, band);
      const int top = std::max(band.data.y, display.y),
                bottom = std::min(band.data.y + band.data.height, display.y + display.height);
      if (top >= bottom) continue;
      band.interleave(names, {display.x, top, display.width, bottom - top},
                      out.subspan(size_t(top - display.y) * display.width * names.size()));
    }
  }

  void read_with_levels(int index, std::vector<ExrPart>& parts) {
    const Imf::Header& header = checked_header(index);
    if (header.type() != Imf::TILEDIMAGE) return parts.push_back(read(index));
    Imf::TiledInputPart input(file_, index);
    for (int y = 0; y < input.numYLevels(); ++y) {
      for (int x = 0; x < input.numXLevels(); ++x) {
        if (!input.isValidLevel(x, y)) continue;
        ExrPart& part = parts.emplace_back(whole_part(header, input.dataWindowForLevel(x, y)));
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

  /// With room for its samples, which count as held from now on.
  ExrPart whole_part(const Imf::Header& header, const Imath::Box2i& data) {
    ExrPart part = describe(header);
    part.data = window_of(data);
    make_room(header, part, memory_);
    memory_.held += part.bytes();
    return part;
  }

  /// The rows and channels that `part` has room for.
  void read_rows(Imf::InputPart& input, ExrPart& part) {
    if (is_plain_zip(input.header())) return read_plain_zip(input, part);
    read_samples(input.header(), part, [&](const Imf::FrameBuffer& frame) {
      input.setFrameBuffer(frame);
      input.readPixels(part.data.y, part.data.y + part.data.height - 1);
    });
  }

  void read_plain_zip(Imf::InputPart& input, ExrPart& part) {
    const Imf::Header& header = input.header();
    const int rows = header.compression() == Imf::ZIP_COMPRESSION ? 16 : 1;
    std::vector<std::string_view> chunks;
    for (int y = 0; y < part.data.height; y += rows) {
      const char* copy = nullptr;
      int size = 0;
      input.rawPixelData(part.data.y + y, copy, size);
      chunks.push_back(bytes_.substr(stream_.tellg() - size, size));
    }
    std::vector<ZippedChannel> channels;
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
      const auto wanted = std::ranges::find(part.channels, entry.name(), &Channel::name);
      channels.push_back({wanted == part.channels.end() ? nullptr : wanted->values.data(),
                          entry.channel().type == Imf::HALF});
    }
    unzip_rows(chunks, rows, part.data.width, part.data.height, channels);
  }

  std::string_view bytes_;
  MemoryLimit memory_;
  MemoryStream stream_;
  Imf::MultiPartInputFile file_;
};

/// Opens the file for `use`, and turns the library's exceptions into ours.
void with_file(std::string_view bytes, const MemoryLimit& memory, FunctionRef<void(ExrFile&)> use) {
  [[maybe_unused]] static const bool kLimited = [] {
    Imf::Header::setMaxImageSize(kLongestPictureSide, kLongestPictureSide);
    Imf::Header::setMaxTileSize(kLongestPictureSide, kLongestPictureSide);
    return true;
  }();
  if (!is_exr(bytes)) throw bad_input("not an EXR file");
  check_exr_attributes_fit(bytes);
  try {
    ExrFile file(bytes, memory);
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

void ExrPart::interleave(const std::vector<std::string>& names, const Rect& window,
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

Grid ExrPart::interleave(const std::vector<std::string>& names, const Rect& window,
                         const MemoryLimit& memory) const {
  check_picture_size(window.width, window.height);
  memory.beside(bytes()).check_picture(window.width, window.height, names.size() * sizeof(float));
  Grid grid(GridLayout::image(window.width, window.height, int(names.size())));
  grid.names = names;
  interleave(names, window, grid.values);
  return grid;
}

bool is_exr(std::string_view bytes) { return bytes.starts_with("\x76\x2f\x31\x01"); }

std::vector<ExrPart> describe_exr(std::string_view bytes) {
  std::vector<ExrPart> parts;
  with_file(bytes, {}, [&](ExrFile& file) {
    for (int i = 0; i < file.parts(); ++i) parts.push_back(describe(file.header(i)));
  });
  return parts;
}

void decode_exr_channels(std::string_view bytes, size_t part, const std::vector<std::string>& names,
                         std::span<float> out, const MemoryLimit& memory) {
  with_file(bytes, memory, [&](ExrFile& file) { file.read_channels(int(part), names, out); });
}

ExrPart decode_first_exr_part(std::string_view bytes, const MemoryLimit& memory) {
  ExrPart part;
  with_file(bytes, memory, [&](ExrFile& file) { part = file.read(0); });
  return part;
}

std::vector<ExrPart> decode_exr(std::string_view bytes, const MemoryLimit& memory) {
  std::vector<ExrPart> parts;
  with_file(bytes, memory, [&](ExrFile& file) {
    for (int i = 0; i < file.parts(); ++i) file.read_with_levels(i, parts);
  });
  return parts;
}

}  // namespace fieldbake
