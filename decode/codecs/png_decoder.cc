#include <cstring>

#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/alpha.h"
#include "framefeed/decode/codecs/png_rows.h"
#include "framefeed/decode/image_decoder.h"

namespace framefeed {
namespace {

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
    const auto store = [&](const internal::PngRow& row) {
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
    FF_ASSIGN_OR_RETURN(const bool whole,
                        internal::ReadPngRows(file, request.size, internal::PngSamples::kColor,
                                              store, request.options.refuse_doubtful));
    if (whole || request.options.allow_truncated) return absl::OkStatus();
    return DataLoss("the PNG is cut short; allow_truncated reads what there is");
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new PngDecoder);

}  // namespace
}  // namespace framefeed
