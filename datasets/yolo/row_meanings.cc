#include "framefeed/datasets/yolo/row_meanings.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {
namespace {

// Whether the numbers after the first four are points in the box that those would be, each with
// `stride` numbers. A small polygon lies in that box too, but so does its second corner, and its
// first is not in the middle of the others.
bool FitsAPose(std::span<const float> numbers, size_t stride) {
  if ((numbers.size() - 4) % stride != 0 || numbers[2] <= 0 || numbers[3] <= 0) return false;
  const auto is_in_box = [&](size_t i) {
    return std::abs(numbers[i] - numbers[0]) <= 0.6F * numbers[2] &&
           std::abs(numbers[i + 1] - numbers[1]) <= 0.6F * numbers[3];
  };
  // How far the points reach from the box's centre: to the left, right, top and bottom.
  std::array<float, 4> reach = {};
  for (size_t i = 4; i < numbers.size(); i += stride) {
    if (stride == 3 && numbers[i + 2] != 0 && numbers[i + 2] != 1) return false;
    if ((numbers[i] <= 0 && numbers[i + 1] <= 0) || (stride == 3 && numbers[i + 2] == 0)) continue;
    if (!is_in_box(i)) return false;
    const float right = (numbers[i] - numbers[0]) / numbers[2];
    const float down = (numbers[i + 1] - numbers[1]) / numbers[3];
    reach = {std::max(reach[0], -right), std::max(reach[1], right), std::max(reach[2], -down),
             std::max(reach[3], down)};
  }
  return stride == 3 || !is_in_box(2) || std::ranges::min(reach) > 0.15F;
}

}  // namespace

absl::Status CheckThatBoxesHaveCentres(std::span<const YoloSample> samples,
                                       const std::string& data) {
  int64_t all = 0;
  int64_t outside = 0;
  bool fit_as_corners = true;
  bool fit_as_corner_and_size = true;
  for (const YoloSample& sample : samples) {
    for (const YoloObject& object : sample.objects) {
      const auto [x, y, width, height] = object.box;
      ++all;
      if (object.ReachesOutside()) ++outside;
      fit_as_corners = fit_as_corners && x < width && y < height;
      fit_as_corner_and_size =
          fit_as_corner_and_size && std::max(x + width, y + height) <= 1 + kYoloSlack;
    }
  }
  if (outside <= 3 + all / 10 || !(fit_as_corners || fit_as_corner_and_size))
    return absl::OkStatus();
  return Refuse({Warning::Kind::kBadAnnotation, data,
                 absl::StrCat(outside, " of the split's ", all,
                              " boxes reach outside their images, and all would fit as ",
                              fit_as_corners ? "two corners" : "a corner and a size"),
                 "write each as its centre, width and height, and clip it to the image"});
}

absl::Status CheckThatPolygonsAreNoPoses(std::span<const YoloSample> samples,
                                         const std::string& data) {
  int64_t all = 0;
  int64_t poses = 0;
  for (const YoloSample& sample : samples) {
    for (const YoloObject& object : sample.objects) {
      if (object.polygon.empty()) continue;
      ++all;
      if (FitsAPose(object.polygon, 2) || FitsAPose(object.polygon, 3)) ++poses;
    }
  }
  if (2 * poses <= all) return absl::OkStatus();
  return RefuseToGuess(
      data,
      absl::StrCat(poses, " of the split's ", all, " polygons look like a box and its keypoints"),
      "add kpt_shape to this file or, if they are polygons, set with_mask to true");
}

}  // namespace framefeed::internal
