#pragma once

#include "framefeed/decode/image_decoder.h"
#include "framefeed/transforms/base/color.pb.h"

namespace framefeed::internal {

// From a `mode` option. A component without one reads 8-bit RGB.
template <typename Options>
ImageOptions::Mode ImageModeOf([[maybe_unused]] const Options& options) {
  if constexpr (requires { options.mode(); }) {
    if (options.mode() == ImageMode::AUTO) return ImageOptions::Mode::kAuto;
    if (options.mode() == ImageMode::UNCHANGED) return ImageOptions::Mode::kUnchanged;
  }
  return ImageOptions::Mode::kRgb;
}

// From the keys that every component that decodes images has.
template <typename Options>
ImageOptions ImageOptionsOf(const Options& options, const Resources& resources) {
  return {.bgr = options.rgb_order() == Color::BGR,
          .alpha = options.alpha() == Color::DROP ? ImageOptions::Alpha::kDrop
                                                  : ImageOptions::Alpha::kOverWhite,
          .exif_orientation = options.exif_orientation(),
          .allow_truncated = options.allow_truncated(),
          .dct_scaling = options.dct_scaling(),
          .resources = resources,
          .mode = ImageModeOf(options)};
}

}  // namespace framefeed::internal
