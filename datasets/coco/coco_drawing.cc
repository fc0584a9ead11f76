#include "framefeed/datasets/coco/coco_drawing.h"

#include <array>
#include <cmath>
#include <vector>

#include "framefeed/core/status.h"
#include "opencv2/imgproc.hpp"

namespace framefeed::internal {

namespace {

constexpr int kLineWidth = 2;
constexpr int kFractionBits = 4;

cv::Point PointAt(const int32_t* fine) {
  const auto scaled = [](int32_t steps) {
    return steps * (1 << kFractionBits) / kernels::kFineSteps;
  };
  return {scaled(fine[0]), scaled(fine[1])};
}

void Tint(cv::Mat& image, const kernels::Runs& runs, const cv::Scalar& color, double opacity) {
  for (const kernels::Run& run : runs) {
    for (int position = run.begin; position < run.end; ++position) {
      auto& pixel = image.at<cv::Vec3b>(position % image.rows, position / image.rows);
      for (int c = 0; c < 3; ++c)
        pixel[c] = cv::saturate_cast<uint8_t>(pixel[c] + opacity * (color[c] - pixel[c]));
    }
  }
}

void Outline(cv::Mat& image, std::span<const int32_t> polygon, const cv::Scalar& color) {
  std::vector<cv::Point> points;
  for (size_t i = 0; i + 1 < polygon.size(); i += 2) points.push_back(PointAt(&polygon[i]));
  if (points.size() >= 3)
    cv::polylines(image, points, true, color, kLineWidth, cv::LINE_AA, kFractionBits);
}

void DrawKeypoints(cv::Mat& image, std::span<const float> keypoints,
                   std::span<const int32_t> skeleton, const cv::Scalar& color) {
  const auto labelled = [&](int64_t number) {
    return number >= 1 && 3 * number <= std::ssize(keypoints) && keypoints[3 * number - 1] > 0;
  };
  const auto point = [&](int64_t number) {
    const int32_t fine[] = {kernels::ToFineGrid(keypoints[3 * number - 3]),
                            kernels::ToFineGrid(keypoints[3 * number - 2])};
    return PointAt(fine);
  };
  for (size_t i = 0; i + 1 < skeleton.size(); i += 2) {
    if (!labelled(skeleton[i]) || !labelled(skeleton[i + 1])) continue;
    cv::line(image, point(skeleton[i]), point(skeleton[i + 1]), color, kLineWidth, cv::LINE_AA,
             kFractionBits);
  }
  for (int64_t number = 1; 3 * number <= std::ssize(keypoints); ++number) {
    if (labelled(number))
      cv::circle(image, point(number), 4 << kFractionBits, color, cv::FILLED, cv::LINE_AA,
                 kFractionBits);
  }
}

}  // namespace

absl::StatusOr<Tensor> DrawAnnotations(const CocoImages& images, int64_t index, Random random) {
  FF_ASSIGN_OR_RETURN(const Picture picture, images.PictureOf(index, /*bgr=*/false));
  FF_ASSIGN_OR_RETURN(Tensor pixels, picture.Render());
  cv::Mat image(picture.size().height, picture.size().width, CV_8UC3, pixels.data());
  const CocoFile& file = images.file();
  for (const CocoFile::Annotation& annotation : images.AnnotationsOf(index)) {
    cv::Scalar color;
    for (int c = 0; c < 3; ++c) color[c] = 255 * random.Real(0.4, 1);
    if (annotation.run_lengths && annotation.crowd) color = {2, 166, 101};
    FF_ASSIGN_OR_RETURN(const kernels::Runs runs, file.MaskOf(annotation, picture.size()));
    Tint(image, runs, color, annotation.run_lengths ? 0.5 : 0.4);
    for (const std::span<const int32_t> polygon : file.PolygonsOf(annotation))
      Outline(image, polygon, color);
    DrawKeypoints(image, file.KeypointsOf(annotation),
                  file.categories[annotation.category].skeleton, color);
  }
  return pixels;
}

}  // namespace framefeed::internal
