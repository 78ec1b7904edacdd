#include "formats/image/webp_reader.h"

#include "formats/codecs.h"
#include "formats/limits.h"

namespace fieldbake {

Image decode_webp(std::string_view bytes, const MemoryLimit& memory) {
  constexpr const char* kUnreadable = "the WebP file is damaged, cut short or animated";
  const std::optional<WebpHeader> header = codecs().read_webp_header(bytes);
  if (!header) throw bad_input(kUnreadable);
  check_picture_size(header->width, header->height);
  memory.check_picture(header->width, header->height, header->channels + 4);  // ours and libwebp's
  Image image(header->width, header->height, header->channels, SampleType::kUint8);
  if (!codecs().decode_webp(bytes, *header, image.samples<uint8_t>())) throw bad_input(kUnreadable);
  return image;
}

}  // namespace fieldbake
