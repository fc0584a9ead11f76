#pragma once

#include "framefeed/decode/image_decoder.h"
#include "framefeed/transforms/base/color.pb.h"

namespace framefeed::internal {

// From the keys that every component that decodes images has.
template <typename Options>
ImageOptions ImageOptionsOf(const Options& options, const Resources& resources) {
  return {.bgr = options.rgb_order() == Color::BGR,
          .alpha = options.alpha() == Color::DROP ? ImageOptions::Alpha::kDrop
                                                  : ImageOptions::Alpha::kOverWhite,
          .exif_orientation = options.exif_orientation(),
          .allow_truncated = options.allow_truncated(),
          .dct_scaling = options.dct_scaling(),
          .resources = resources};
}

}  // namespace framefeed::internal
