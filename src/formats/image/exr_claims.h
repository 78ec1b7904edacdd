// OpenEXR takes memory for whatever a header claims. These throw bad_input if the file cannot hold that much.
#pragma once

#include <ImfForward.h>

#include <string_view>

namespace fieldbake {

/// Before the library opens the file.
void check_exr_attributes_fit(std::string_view bytes);

void check_exr_pixels_fit(const Imf::Header& header, size_t file_size);

}  // namespace fieldbake
