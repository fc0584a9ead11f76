#include <algorithm>
#include <exception>
#include <mutex>

#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/alpha.h"
#include "framefeed/decode/codecs/other_headers.h"
#include "framefeed/decode/image_decoder.h"
#include "opencv2/core.hpp"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"

namespace framefeed {
namespace {

// From grey, grey and alpha, BGR or BGRA.
template <typename T>
void ToRgb(const cv::Mat& image, int shift, bool premultiplied, ImageOptions::Alpha rule,
           uint8_t* rgb) {
  const int channels = image.channels();
  for (int y = 0; y < image.rows; ++y) {
    const T* pixel = image.ptr<T>(y);
    for (int x = 0; x < image.cols; ++x, pixel += channels) {
      const int alpha = channels % 2 == 0 ? pixel[channels - 1] >> shift : 255;
      for (int c = 0; c < 3; ++c) {
        int level = pixel[channels < 3 ? 0 : 2 - c] >> shift;
        if (premultiplied && alpha > 0) level = std::min(level * 255 / alpha, 255);
        *rgb++ = alpha == 255 ? static_cast<uint8_t>(level) : internal::Flatten(level, alpha, rule);
      }
    }
  }
}

// WebP, TIFF, BMP, GIF and AVIF. Animations give their first frame.
class OpenCvDecoder final : public ImageDecoder {
 public:
  bool Recognizes(std::string_view start) const override {
    return internal::RecognizeOtherFormat(start).has_value();
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    FF_ASSIGN_OR_RETURN(const internal::OtherHeader header, internal::ReadOtherHeader(source));
    return header.image;
  }

  absl::Status Decode(std::span<char> file, const ImageRequest& request,
                      uint8_t* rgb) const override {
    // OpenCV's thread pool would compete with the loader's, and hang in a forked process.
    static std::once_flag once;
    std::call_once(once, cv::setNumThreads, 0);

    FF_ASSIGN_OR_RETURN(
        const internal::OtherHeader header,
        internal::ReadOtherHeader(*MemorySource("", {file.data(), file.size()}, nullptr)));
    // libtiff multiplies colours by their alpha unless it is told that this has been done.
    if (header.extra_samples > 0) file[header.extra_samples] = 1;
    // OpenCV loses the colour of transparent pixels.
    if (header.transparency_flag > 0 && request.options.alpha == ImageOptions::Alpha::kDrop)
      file[header.transparency_flag] &= ~1;
    cv::Mat image;
    try {
      image = cv::imdecode(cv::Mat(1, static_cast<int>(file.size()), CV_8U, file.data()),
                           cv::IMREAD_UNCHANGED);
    } catch (const std::exception& error) {
      return DataLoss("the image cannot be decoded: ", error.what());
    }
    if (image.empty())
      return DataLoss("the image is damaged, cut short or of a kind that OpenCV does not decode");
    if (Size{image.rows, image.cols} != request.size)
      return DataLoss("the image is not of the size that its header gives");
    if ((header.extra_samples > 0 || header.premultiplied) && image.channels() % 2 == 1 &&
        request.options.alpha != ImageOptions::Alpha::kDrop) {
      return DataLoss("OpenCV cannot read the alpha of a grey or palette TIFF; set alpha to drop");
    }
    if (image.type() == CV_8UC3) {
      cv::cvtColor(image, cv::Mat(image.size(), CV_8UC3, rgb), cv::COLOR_BGR2RGB);
    } else if (image.depth() == CV_8U) {
      ToRgb<uint8_t>(image, 0, header.premultiplied, request.options.alpha, rgb);
    } else if (image.depth() == CV_16U) {
      ToRgb<uint16_t>(image, header.deep_bits - 8, header.premultiplied, request.options.alpha,
                      rgb);
    } else {
      return DataLoss("its samples are signed or floats, which have no agreed 8-bit form");
    }
    return absl::OkStatus();
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new OpenCvDecoder);

}  // namespace
}  // namespace framefeed
