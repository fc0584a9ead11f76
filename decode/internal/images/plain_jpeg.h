#pragma once

#include <optional>
#include <string_view>

#include "framefeed/kernels/image_view.h"

namespace framefeed::internal {

// The planes of a JPEG that every nvJPEG backend takes: whole, baseline, YCbCr, in one scan, and
// sampled 4:4:4, 4:2:2 or 4:2:0. Nothing for any other file.
std::optional<kernels::ImageFormat> PlainJpegFormat(std::string_view file);

}  // namespace framefeed::internal
