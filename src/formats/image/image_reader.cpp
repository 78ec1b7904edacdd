#include "formats/image/image_reader.h"

#include "core/error.h"
#include "formats/image/exr_color.h"
#include "formats/image/hdr_reader.h"
#include "formats/image/jpeg_reader.h"
#include "formats/image/png_reader.h"
#include "formats/limits.h"

namespace fieldbake {

Image decode_image(std::string_view bytes) {
  require_content(bytes);
  if (is_exr(bytes)) return color_of_exr(decode_first_exr_part(bytes));
  if (is_hdr(bytes)) return decode_hdr(bytes);
  if (is_png(bytes)) return decode_png(bytes).image;
  if (is_jpeg(bytes)) return decode_jpeg(bytes);
  throw bad_input("not a PNG, JPEG, HDR or EXR file");
}

}  // namespace fieldbake
