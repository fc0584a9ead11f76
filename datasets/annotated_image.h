#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/decode/image_decoder.h"

namespace framefeed::internal {

struct AnnotatedImage {
  std::shared_ptr<const PixelSource> pixels;
  bool upright = true;  // The `exif_orientation` that gives it.
};

// The size that an image's annotations say it has, if they say so.
using AnnotatedSize = std::function<absl::StatusOr<std::optional<Size>>()>;

// Opens an image the way up that it was annotated. Some tools show a photo as its EXIF tag turns
// it, and others as it is stored. Only a size can tell which, so where it cannot, that is an error
// with `remedy`. `annotated_size` is called only for an image that its tag turns.
absl::StatusOr<AnnotatedImage> OpenAsAnnotated(const std::string& path, ImageOptions options,
                                               const AnnotatedSize& annotated_size,
                                               std::string_view remedy);

}  // namespace framefeed::internal
