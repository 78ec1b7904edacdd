#include "formats/image/exif.h"

#include <libexif/exif-data.h>

#include <memory>

#include "core/parallel.h"

namespace fieldbake {
namespace {

/// From 1, which is upright, to 8.
int orientation_in(std::string_view record) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(record.data()), unsigned(record.size())),
      exif_data_unref);
  if (!data) throw std::bad_alloc();
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

Image upright(Image image, std::string_view record) {
  const int orientation = orientation_in(record);
  if (orientation < 2 || orientation > 8) return image;
  // In terms of the stored picture.
  const bool transposes = orientation >= 5;
  const bool reverses_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool reverses_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image shown(transposes ? image.height : image.width, transposes ? image.width : image.height,
              image.channels, image.type);
  const size_t size = size_of(image.type);
  parallel_for(shown.height, 64, [&](size_t begin, size_t end) {
    for (int y = int(begin); y < int(end); ++y) {
      for (int x = 0; x < shown.width; ++x) {
        const int i = transposes ? y : x, j = transposes ? x : y;
        const size_t from =
            image.index(reverses_x ? image.width - 1 - i : i, reverses_y ? image.height - 1 - j : j);
        std::copy_n(&image.bytes[from * size], image.channels * size, &shown.bytes[shown.index(x, y) * size]);
      }
    }
  });
  return shown;
}

}  // namespace fieldbake
