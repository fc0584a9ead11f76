#include <algorithm>
#include <cstring>
#include <limits>

#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/alpha.h"
#include "framefeed/decode/codecs/png_rows.h"
#include "framefeed/decode/image_decoder.h"

namespace framefeed {
namespace {

using internal::PngRow;
using internal::PngSamples;

absl::Status ReadRows(std::span<char> file, const ImageRequest& request, PngSamples samples,
                      const std::function<void(const PngRow&)>& store) {
  FF_ASSIGN_OR_RETURN(const bool whole, internal::ReadPngRows(file, request.size, samples, store,
                                                              request.options.refuse_doubtful));
  if (whole || request.options.allow_truncated) return absl::OkStatus();
  return DataLoss("the PNG is cut short; allow_truncated reads what there is");
}

// The row is a copy, so that the compiler knows that the output does not change it.
template <typename T>
void CopyRun(const PngRow row, int64_t count, T* out) {
  for (int64_t i = 0; i < count; ++i) out[i] = static_cast<T>(row.Sample(i));
}

// A palette lacks its alpha if libpng has rejected that chunk, and is then opaque.
template <typename T>
void CopyPixels(const PngRow& row, int64_t channels, T* out) {
  if (row.step == 1 && row.channels == channels) return CopyRun(row, row.count * channels, out);
  for (int64_t i = 0; i < row.count; ++i) {
    for (int c = 0; c < channels; ++c) {
      out[i * row.step * channels + c] = c < row.channels
                                             ? static_cast<T>(row.Sample(i * row.channels + c))
                                             : std::numeric_limits<T>::max();
    }
  }
}

class PngDecoder final : public ImageDecoder {
 public:
  std::string version() const override { return internal::PngVersion(); }

  bool Recognizes(std::string_view start) const override {
    return start.starts_with(internal::kPngSignature);
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    FF_ASSIGN_OR_RETURN(const internal::PngHeader header, internal::ReadPngHeader(source));
    return header.image;
  }

  absl::Status Decode(std::span<char> file, const ImageRequest& request,
                      uint8_t* rgb) const override {
    const int64_t stride = int64_t{3} * request.size.width;
    if (request.options.allow_truncated) std::memset(rgb, 0, stride * request.size.height);
    const auto store = [&](const PngRow& row) {
      uint8_t* out = rgb + row.y * stride + 3 * row.x;
      if (row.channels == 3 && row.step == 1)
        return static_cast<void>(std::memcpy(out, row.samples, stride));
      for (int i = 0; i < row.count; ++i) {
        const uint8_t* const pixel = row.samples + i * row.channels;
        const int alpha = row.channels == 4 ? pixel[3] : 255;
        for (int c = 0; c < 3; ++c)
          out[3 * i * row.step + c] = internal::Flatten(pixel[c], alpha, request.options.alpha);
      }
    };
    return ReadRows(file, request, PngSamples::kColor, store);
  }

  absl::Status DecodeDeep(std::span<char> file, const ImageRequest& request,
                          uint16_t* rgb) const override {
    const int64_t stride = int64_t{3} * request.size.width;
    if (request.options.allow_truncated) std::fill_n(rgb, stride * request.size.height, 0);
    const auto store = [&](const PngRow& row) {
      uint16_t* const out = rgb + row.y * stride + 3 * row.x;
      if (row.channels == 3 && row.step == 1) return CopyRun(row, stride, out);
      for (int i = 0; i < row.count; ++i) {
        const int alpha = row.channels == 4 ? row.Sample(4 * i + 3) : 65535;
        for (int c = 0; c < 3; ++c) {
          out[3 * i * row.step + c] =
              internal::FlattenDeep(row.Sample(i * row.channels + c), alpha, request.options.alpha);
        }
      }
    };
    return ReadRows(file, request, PngSamples::kDeepColor, store);
  }

  absl::Status DecodeStored(std::span<char> file, const ImageRequest& request,
                            const Tensor& samples) const override {
    if (request.options.allow_truncated) std::memset(samples.data(), 0, samples.bytes());
    FF_ASSIGN_OR_RETURN(
        const internal::PngHeader header,
        internal::ReadPngHeader(*MemorySource("", {file.data(), file.size()}, nullptr)));
    const int64_t channels = samples.shape()[2];
    if (header.image.stored.channels != channels || header.image.stored.dtype != samples.dtype())
      return DataLoss("the PNG changed after it was opened");
    const auto store = [&](const PngRow& row) {
      const int64_t first = (int64_t{row.y} * request.size.width + row.x) * channels;
      samples.dtype() == DType::kUint8
          ? CopyPixels(row, channels, samples.values<uint8_t>().data() + first)
          : CopyPixels(row, channels, samples.values<uint16_t>().data() + first);
    };
    return ReadRows(file, request, header.indexed ? PngSamples::kColor : PngSamples::kStored,
                    store);
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new PngDecoder);

}  // namespace
}  // namespace framefeed
