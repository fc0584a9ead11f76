#pragma once

#include <optional>

#include "framefeed/decode/image_decoder.h"
#include "framefeed/decode/internal/frames/decoded_frame.h"
#include "framefeed/kernels/band_renderer.h"

namespace framefeed::internal {

// What the options' mode takes from an image beyond 8-bit RGB: the file's stored samples, or RGB of
// 16 bits that gives floats their fractions. Either is decoded into one tensor of (H, W, C).
class ImageBands {
 public:
  // Nothing if 8-bit RGB is all. Requires a header whose size is within the limits.
  static absl::StatusOr<std::optional<ImageBands>> Of(const ImageHeader& header,
                                                      const ImageOptions& options);

  // Its size is along the stored axes.
  PixelFormat format() const {
    return {format_.size, format_.channels, format_.shown_as, is_rgb(), needs_fractions_};
  }
  // False for a recipe that gets the high bytes, as it would in the mode kRgb.
  bool Serves(const PixelRecipe& recipe) const {
    return !is_rgb() || recipe.dtype != DType::kUint8;
  }

  // The format of the frames that Decode gives and Render takes.
  kernels::ImageFormat FrameFormat(kernels::Orientation orientation) const;
  absl::StatusOr<DecodedFrame> Decode(const ImageDecoder& decoder, std::span<char> file,
                                      const ImageRequest& request,
                                      kernels::Orientation orientation) const;
  // Each target is told when it is filled.
  absl::Status Render(const DecodedFrame& frame, PixelSource::Targets targets) const;

 private:
  explicit ImageBands(const kernels::BandFormat& format, bool needs_fractions = false)
      : format_(format), needs_fractions_(needs_fractions) {}

  bool is_rgb() const { return format_.shown_as != format_.dtype; }

  kernels::BandFormat format_;
  bool needs_fractions_;
};

}  // namespace framefeed::internal
