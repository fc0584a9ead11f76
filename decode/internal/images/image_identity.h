#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "framefeed/decode/image_decoder.h"

namespace framefeed::internal {

// Every option that may change an image's pixels.
inline std::string TextOfOptions(const ImageOptions& options) {
  const auto& [bgr, alpha, exif_orientation, allow_truncated, opencv_cmyk, dct_scaling,
               opencv_quirks, refuse_doubtful, resources, mode] = options;
  return absl::StrCat(
      bgr, static_cast<int>(alpha), exif_orientation, allow_truncated, opencv_cmyk, dct_scaling,
      opencv_quirks, refuse_doubtful, " ", resources.short_side,
      mode == ImageOptions::Mode::kRgb ? "" : absl::StrCat(" mode ", static_cast<int>(mode)));
}

// A PixelSource's identity for the image files that `files` names. Nothing if its pixels may
// depend on what else it renders.
inline std::optional<std::string> ImageIdentity(std::string_view files, Size size,
                                                const ImageOptions& options) {
  if (options.dct_scaling) return std::nullopt;
  return absl::StrCat("image ", size.width, "x", size.height, " ", TextOfOptions(options), " ",
                      files);
}

}  // namespace framefeed::internal
