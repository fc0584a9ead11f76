#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/coco/coco_file.h"

namespace framefeed::internal {

// Tells a file whose boxes are plainly x1, y1, x2 and y2, instead of x, y, width and height.
class CornerCheck {
 public:
  // False once a box has shown that they are no corners, so that no more need be added.
  bool Add(const CocoBox& box, Size image) {
    const auto [left, top, right, bottom] = box;
    if (right < left || bottom < top || right > image.width + 1 || bottom > image.height + 1)
      all_fit_as_corners_ = false;
    ++all_;
    if (!BoxLiesIn(box, image)) ++outside_;
    return all_fit_as_corners_;
  }

  absl::Status RefuseIfCorners(const std::string& file_name) const {
    if (!all_fit_as_corners_ || outside_ <= 3 + all_ / 10) return absl::OkStatus();
    return Refuse({Warning::Kind::kBadAnnotation, file_name,
                   absl::StrCat(outside_, " of its ", all_,
                                " boxes reach outside their images, and all would fit as corners"),
                   "write each bbox as x, y, width and height, and clip it to the image"});
  }

 private:
  int64_t all_ = 0;
  int64_t outside_ = 0;
  bool all_fit_as_corners_ = true;
};

}  // namespace framefeed::internal
