#include "formats/image/exr_windowed.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

namespace fieldbake {

void encode_windowed_exr(int width, int height, std::span<const ExrPlane> planes, Compression compression,
                         Sink sink, const std::map<std::string, std::string>& texts,
                         const ExrFraming& framing) {
  const Rect& display = framing.display.value();
  const Imath::Box2i data({-display.x, -display.y}, {width - 1 - display.x, height - 1 - display.y});
  Imf::Header header(Imath::Box2i({0, 0}, {display.width - 1, display.height - 1}), data);
  header.compression() = compression == Compression::kZip   ? Imf::ZIP_COMPRESSION
                         : compression == Compression::kPiz ? Imf::PIZ_COMPRESSION
                                                            : Imf::NO_COMPRESSION;
  for (const auto& [name, text] : texts) header.insert(name, Imf::StringAttribute(text));
  if (framing.chromaticities) {
    const Chromaticities& c = *framing.chromaticities;
    Imf::addChromaticities(header, {{c[0], c[1]}, {c[2], c[3]}, {c[4], c[5]}, {c[6], c[7]}});
  }
  Imf::FrameBuffer frame;
  for (const auto& [channel, samples] : planes) {
    const Imf::PixelType type = channel->precision == Precision::kHalf ? Imf::HALF : Imf::FLOAT;
    header.channels().insert(channel->name, type);
    frame.insert(channel->name, Imf::Slice::Make(type, samples.data(), data));
  }

  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header, 0);  // it is whole once it is closed
    file.setFrameBuffer(frame);
    file.writePixels(height);
  }
  sink(stream.str());
}

}  // namespace fieldbake
