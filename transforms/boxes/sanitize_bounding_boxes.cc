#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/boxes/each_boxes.h"
#include "framefeed/transforms/boxes/sanitize_bounding_boxes.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

// Rounding may push a whole box a little over the edge of its picture.
constexpr float kRounding = 1e-4F;

class SanitizeBoundingBoxes final : public Transform {
 public:
  explicit SanitizeBoundingBoxes(const SanitizeBoundingBoxesOptions& options) : options_(options) {}

  absl::Status Apply(Sample& sample, Random) const override {
    const auto is_large_enough = [this](const BoxFormat::Box& box) {
      const float width = box[2] - box[0];
      const float height = box[3] - box[1];
      const auto [shorter, longer] = std::minmax(width, height);
      return shorter > 0 && shorter >= options_.min_size() &&
             width * height >= options_.min_area() &&
             (!options_.has_max_aspect_ratio() || longer <= shorter * options_.max_aspect_ratio());
    };
    return internal::ForEachBoxes(sample, [&](Boxes& boxes, Size size) -> absl::Status {
      FF_RETURN_IF_ERROR(internal::Confine(size, boxes, sample.fields));
      for (size_t i = 0; i < boxes.visibility.size(); ++i) {
        if (boxes.visibility[i] < options_.min_visibility() - kRounding) boxes.corners[i] = {};
      }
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
