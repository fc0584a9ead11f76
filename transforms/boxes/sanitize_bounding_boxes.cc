#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/boxes/each_boxes.h"
#include "framefeed/transforms/boxes/sanitize_bounding_boxes.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class SanitizeBoundingBoxes final : public Transform {
 public:
  explicit SanitizeBoundingBoxes(const SanitizeBoundingBoxesOptions& options) : options_(options) {}

  absl::Status Apply(Sample& sample, Random) const override {
    const auto is_large_enough = [this](const BoxFormat::Box& box) {
      const float width = box[2] - box[0];
      const float height = box[3] - box[1];
      return width >= options_.min_size() && height >= options_.min_size() &&
             width * height >= options_.min_area();
    };
    return internal::ForEachBoxes(sample, [&](Boxes& boxes, Size size) -> absl::Status {
      FF_RETURN_IF_ERROR(internal::Confine(size, boxes, sample.fields));
      return internal::KeepBoxes(is_large_enough, boxes, sample.fields);
    });
  }

 private:
  SanitizeBoundingBoxesOptions options_;
};

FRAMEFEED_REGISTER(Transform, "SanitizeBoundingBoxes", SanitizeBoundingBoxes,
                   SanitizeBoundingBoxesOptions);

}  // namespace
}  // namespace framefeed
