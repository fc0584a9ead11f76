#include "framefeed/decode/internal/images/image_bands.h"

#include <algorithm>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {
namespace {

bool KeepsStored(const StoredSamples& stored, const ImageOptions& options) {
  using enum StoredSamples::InRgb;
  if (stored.in_rgb == kNothing) return true;
  if (options.mode == ImageOptions::Mode::kUnchanged)
    return stored.channels != 3 || stored.dtype != DType::kUint8;
  return stored.in_rgb == kAllButExtras && options.alpha != ImageOptions::Alpha::kDrop;
}

void SwapRedAndBlue(const Tensor& samples, const Rect& region) {
  const int64_t bytes = ElementSize(samples.dtype());
  const int64_t pixel_bytes = bytes * samples.shape()[2];
  for (int y = region.top; y < region.top + region.height; ++y) {
    std::byte* pixel = samples.Row(y).data() + region.left * pixel_bytes;
    for (int x = 0; x < region.width; ++x, pixel += pixel_bytes)
      std::swap_ranges(pixel, pixel + bytes, pixel + 2 * bytes);
  }
}

}  // namespace

absl::StatusOr<std::optional<ImageBands>> ImageBands::Of(const ImageHeader& header,
                                                         const ImageOptions& options) {
  const StoredSamples& stored = header.stored;
  if (options.mode == ImageOptions::Mode::kRgb || stored.channels == 0) return std::nullopt;
  const Size size = {static_cast<int>(header.height), static_cast<int>(header.width)};
  if (!KeepsStored(stored, options)) {
    if (stored.dtype != DType::kUint16) return std::nullopt;
    return ImageBands({size, 3, DType::kUint16, /*packed=*/true, DType::kUint8, 255.0 / 65535},
                      /*needs_fractions=*/!stored.is_photo);
  }
  if (stored.channels > limits::kChannels ||
      header.height * header.width * stored.channels * ElementSize(stored.dtype) >
          limits::kImageBytes) {
    return LimitExceeded(Describe(stored.dtype, {header.height, header.width, stored.channels}),
                         " is beyond the limit of ", limits::kChannels, " channels and ",
                         limits::kImageBytes, " bytes for an image");
  }
  return ImageBands({size, static_cast<int>(stored.channels), stored.dtype, /*packed=*/true});
}

kernels::ImageFormat ImageBands::FrameFormat(kernels::Orientation orientation) const {
  using enum kernels::SampleType;
  const int bytes = ElementSize(format_.dtype);
  return {.size = format_.size,
          .type = bytes == 1 ? kUint8 : (bytes == 2 ? kUint16 : kFloat32),
          .channels = format_.channels,
          .packed = true,
          .orientation = orientation};
}

absl::StatusOr<DecodedFrame> ImageBands::Decode(const ImageDecoder& decoder, std::span<char> file,
                                                const ImageRequest& request,
                                                kernels::Orientation orientation) const {
  const auto [height, width] = format_.size;
  FF_ASSIGN_OR_RETURN(const Tensor samples,
                      Scratch(format_.dtype, {height, width, format_.channels}));
  FF_RETURN_IF_ERROR(is_rgb() ? decoder.DecodeDeep(file, request, samples.values<uint16_t>().data())
                              : decoder.DecodeStored(file, request, samples));
  if (request.options.bgr && (format_.channels == 3 || format_.channels == 4))
    SwapRedAndBlue(samples, request.region);
  return DecodedFrame{.format = FrameFormat(orientation),
                      .planes = {{{samples.data(), samples.bytes() / height}}},
                      .bits = 8 * ElementSize(format_.dtype),
                      .memory = samples};
}

absl::Status ImageBands::Render(const DecodedFrame& frame, PixelSource::Targets targets) const {
  kernels::BandFormat format = format_;
  format.orientation = frame.format.orientation;
  for (const FrameTarget& target : targets) {
    kernels::BandRenderer(format, *target.recipe)
        .Run({frame.planes[0].data, frame.planes[0].stride}, target.buffer);
    FF_RETURN_IF_ERROR(target.Filled());
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
