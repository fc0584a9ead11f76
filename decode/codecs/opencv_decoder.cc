#include <algorithm>
#include <mutex>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/alpha.h"
#include "framefeed/decode/codecs/first_gif_frame.h"
#include "framefeed/decode/codecs/other_headers.h"
#include "framefeed/decode/image_decoder.h"
#include "opencv2/core.hpp"
#include "opencv2/core/utils/logger.hpp"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"

namespace framefeed {
namespace {

// From grey, grey and alpha, BGR or BGRA.
template <typename T>
void ToRgb(const cv::Mat& image, int shift, ImageOptions::Alpha rule, uint8_t* rgb) {
  const int channels = image.channels();
  for (int y = 0; y < image.rows; ++y) {
    const T* pixel = image.ptr<T>(y);
    for (int x = 0; x < image.cols; ++x, pixel += channels) {
      const int alpha = channels % 2 == 0 ? pixel[channels - 1] >> shift : 255;
      for (int c = 0; c < 3; ++c) {
        const int level = pixel[channels < 3 ? 0 : 2 - c] >> shift;
        *rgb++ = alpha == 255 ? static_cast<uint8_t>(level) : internal::Flatten(level, alpha, rule);
      }
    }
  }
}

void SetUpOpenCv() {
  // OpenCV's thread pool would compete with the loader's, and hang in a forked process.
  cv::setNumThreads(0);
  // Problems reach callers as errors.
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
}

// WebP, GIF and AVIF. Animations give their first frame.
class OpenCvDecoder final : public ImageDecoder {
 public:
  std::string version() const override { return "opencv " + cv::getVersionString(); }

  bool Recognizes(std::string_view start) const override {
    return internal::RecognizeOtherFormat(start).has_value();
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    FF_ASSIGN_OR_RETURN(const internal::OtherHeader header, internal::ReadOtherHeader(source));
    return header.image;
  }

  absl::Status Decode(std::span<char> file, const ImageRequest& request,
                      uint8_t* rgb) const override {
    static std::once_flag once;
    std::call_once(once, SetUpOpenCv);

    FF_ASSIGN_OR_RETURN(
        const internal::OtherHeader header,
        internal::ReadOtherHeader(*MemorySource("", {file.data(), file.size()}, nullptr)));
    std::string gif;
    if (const std::string_view bytes(file.data(), file.size());
        internal::RecognizeOtherFormat(bytes) == internal::OtherFormat::kGif) {
      gif = internal::FirstGifFrame(bytes, request.options.alpha == ImageOptions::Alpha::kDrop);
      file = gif;
    }
    cv::Mat image;
    try {
      image = cv::imdecode(cv::Mat(1, static_cast<int>(file.size()), CV_8U, file.data()),
                           cv::IMREAD_UNCHANGED);
    } catch (const cv::Exception& error) {
      return DataLoss("the image cannot be decoded: ", error.what());
    }
    if (image.empty())
      return DataLoss(
          "the image cannot be decoded: it is of a kind that is not supported, or is not whole");
    if (const auto& crop = header.crop;
        crop && internal::LiesInside(*crop, {image.rows, image.cols}))
      image = image(cv::Rect(crop->left, crop->top, crop->width, crop->height));
    if (Size{image.rows, image.cols} != request.size)
      return DataLoss("the image is not of the size that its header gives");
    if (image.type() == CV_8UC3) {
      cv::cvtColor(image, cv::Mat(image.size(), CV_8UC3, rgb), cv::COLOR_BGR2RGB);
    } else if (image.depth() == CV_8U) {
      ToRgb<uint8_t>(image, 0, request.options.alpha, rgb);
    } else {
      ToRgb<uint16_t>(image, header.deep_bits - 8, request.options.alpha, rgb);
    }
    return absl::OkStatus();
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new OpenCvDecoder);

}  // namespace
}  // namespace framefeed
