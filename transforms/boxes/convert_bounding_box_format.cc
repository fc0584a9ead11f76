#include <algorithm>
#include <array>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/boxes/convert_bounding_box_format.pb.h"
#include "framefeed/transforms/boxes/each_boxes.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class ConvertBoundingBoxFormat final : public Transform {
 public:
  explicit ConvertBoundingBoxFormat(const ConvertBoundingBoxFormatOptions& options)
      : options_(options) {}

  absl::Status Apply(Sample& sample, Random) const override {
    using enum BoxFormat::Kind;
    const auto is_boxes = [](const auto& field) {
      return std::holds_alternative<Boxes>(field.second);
    };
    if (options_.missing_ok() && std::ranges::none_of(sample.fields, is_boxes))
      return absl::OkStatus();
    return internal::ForEachBoxes(sample, [this](Boxes& boxes, Size size) {
      boxes.format.kind = std::array{kCorners, kCornerAndSize, kCentreAndSize}[options_.format()];
      if (options_.normalize()) {
        boxes.format.unit_x = static_cast<float>(size.width);
        boxes.format.unit_y = static_cast<float>(size.height);
      }
      for (BoxFormat::Box& box : boxes.corners) box = boxes.format.FromCorners(box);
      return absl::OkStatus();
    });
  }

 private:
  ConvertBoundingBoxFormatOptions options_;
};

FRAMEFEED_REGISTER(Transform, "ConvertBoundingBoxFormat", ConvertBoundingBoxFormat,
                   ConvertBoundingBoxFormatOptions);

}  // namespace
}  // namespace framefeed
