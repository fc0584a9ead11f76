#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/media_names.h"

// Images of any format whose decoder is linked, told by content and not by name. Errors name the
// file.

namespace framefeed {

// Reads only the header. The result has one frame, and decodes as little of it as each render
// needs; Picture::Images makes a picture of it. One made from a path keeps no file open.
absl::StatusOr<std::shared_ptr<const PixelSource>> OpenImage(const std::string& path,
                                                             const ImageOptions& options = {});
absl::StatusOr<std::shared_ptr<const PixelSource>> OpenImage(
    std::shared_ptr<const ByteSource> source, const ImageOptions& options = {});

// (H, W, C). In the default mode that is uint8 with three channels.
absl::StatusOr<Tensor> ReadImage(const std::string& path, const ImageOptions& options = {});

namespace internal {

absl::StatusOr<ImageHeader> ReadImageHeader(const std::string& path, const Resources& resources);

// Upright, from the header, which the options' cache then keeps.
absl::StatusOr<Size> SizeOfImage(const std::string& path, const ImageOptions& options);

// Sets the bytes of a remote shard's member on their way, unless the cache has its pixels.
void AskEarlyForImage(const std::string& path, const ImageOptions& options);

// EXIF's number for the turn that `exif_orientation` has given an image from OpenImage, or 1.
int TagTurnOf(const PixelSource& image);

}  // namespace internal
}  // namespace framefeed
