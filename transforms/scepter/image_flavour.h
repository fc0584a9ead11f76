#pragma once

#include "framefeed/decode/image_decoder.h"
#include "framefeed/transforms/backend.pb.h"
#include "framefeed/transforms/color.pb.h"

namespace framefeed::internal {

// Decodes as the options' backend does, except where they say otherwise.
template <typename Options>
ImageOptions ImageFlavour(const Options& options) {
  const bool over_white = options.has_alpha() ? options.alpha() == Color::OVER_WHITE
                                              : options.backend() == Backend::PILLOW;
  const bool opencv = options.backend() == Backend::CV2;
  return {.bgr = options.rgb_order() == Color::BGR,
          .alpha = over_white ? ImageOptions::Alpha::kOverWhite : ImageOptions::Alpha::kDrop,
          .exif_orientation = options.has_exif_orientation() ? options.exif_orientation() : opencv,
          .allow_truncated = options.allow_truncated(),
          .opencv_cmyk = opencv,
          .dct_scaling = options.dct_scaling()};
}

}  // namespace framefeed::internal
