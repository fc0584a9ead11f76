#pragma once

#include "framefeed/transforms/base/backend.pb.h"
#include "framefeed/transforms/base/image_options.h"

namespace framefeed::internal {

// Decodes as the options' backend does, except where they say otherwise.
template <typename Options>
ImageOptions ImageFlavour(const Options& options, const Resources& resources) {
  ImageOptions decoding = ImageOptionsOf(options, resources);
  const bool opencv = options.backend() == Backend::CV2;
  if (!options.has_alpha()) {
    decoding.alpha = options.backend() == Backend::PILLOW ? ImageOptions::Alpha::kOverWhite
                                                          : ImageOptions::Alpha::kDrop;
  }
  if (!options.has_exif_orientation()) decoding.exif_orientation = opencv;
  decoding.opencv_cmyk = opencv;
  decoding.opencv_quirks = opencv;
  return decoding;
}

}  // namespace framefeed::internal
