#include "formats/image/image_reader.h"

#include "core/error.h"
#include "formats/image/exif.h"
#include "formats/image/exr_color.h"
#include "formats/image/hdr_reader.h"
#include "formats/image/jpeg_reader.h"
#include "formats/image/png_reader.h"
#include "formats/image/webp_reader.h"
#include "formats/limits.h"

namespace fieldbake {

Image decode_image(std::string_view bytes, const MemoryLimit& memory, Exif exif) {
  require_content(bytes);
  if (is_exr(bytes)) return decode_exr_color(bytes, memory).image;
  if (is_hdr(bytes)) return decode_hdr(bytes, memory);
  if (is_png(bytes)) return decode_png(bytes, memory, exif).image;
  if (is_jpeg(bytes)) return upright(decode_jpeg(bytes, memory), exif == Exif::kHeeded ? bytes : "");
  if (is_webp(bytes)) return decode_webp(bytes, memory);
  throw bad_input("not a PNG, JPEG, WebP, HDR or EXR file");
}

}  // namespace fieldbake
