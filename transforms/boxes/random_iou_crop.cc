#include <algorithm>
#include <optional>
#include <span>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/boxes/random_iou_crop.pb.h"

namespace framefeed {
namespace {

using Box = BoxFormat::Box;

constexpr int kMostOverlapsDrawn = 100;

Box CornersOf(const Rect& rect) {
  return {static_cast<float>(rect.left), static_cast<float>(rect.top),
          static_cast<float>(rect.left + rect.width), static_cast<float>(rect.top + rect.height)};
}

bool HoldsCentre(const Rect& window, const Box& box) {
  const auto [left, top, right, bottom] = CornersOf(window);
  const float x = (box[0] + box[2]) / 2;
  const float y = (box[1] + box[3]) / 2;
  return left < x && x < right && top < y && y < bottom;
}

float AreaOf(const Box& box) { return (box[2] - box[0]) * (box[3] - box[1]); }

// Requires that they meet.
float IntersectionOverUnion(const Box& a, const Box& b) {
  const float shared = AreaOf(
      {std::max(a[0], b[0]), std::max(a[1], b[1]), std::min(a[2], b[2]), std::min(a[3], b[3])});
  return shared / (AreaOf(a) + AreaOf(b) - shared);
}

class RandomIoUCrop final : public GeometricTransform {
 public:
  static Registry<Transform>::Result Create(const RandomIoUCropOptions& options) {
    if (options.min_scale() > options.max_scale() ||
        options.min_aspect_ratio() > options.max_aspect_ratio())
      return InvalidArgument("min_scale and min_aspect_ratio must not exceed their maxima");
    return std::make_shared<RandomIoUCrop>(options);
  }

  explicit RandomIoUCrop(const RandomIoUCropOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    Fields& fields = geometry.sample().fields;
    const auto field = fields.find(options_.boxes_key());
    if (field == fields.end()) return internal::MissingKey("the sample", options_.boxes_key());
    auto* const boxes = std::get_if<Boxes>(&field->second);
    if (boxes == nullptr || boxes->picture_key != geometry.key())
      return InvalidArgument("'", field->first, "' are not boxes of '", geometry.key(),
                             "'; set boxes_key or input_key");
    FF_RETURN_IF_ERROR(internal::CheckAreCorners(*boxes));
    const std::optional<Rect> drawn = FindWindow(geometry.size(), boxes->corners, random);
    if (!drawn) return absl::OkStatus();
    const auto stays = [window = *drawn](const Box& box) { return HoldsCentre(window, box); };
    FF_RETURN_IF_ERROR(internal::KeepBoxes(stays, *boxes, fields));
    return geometry.Crop(*drawn);
  }

  std::optional<Rect> FindWindow(Size size, std::span<const Box> boxes, Random& random) const {
    for (int drawn = 0; drawn < kMostOverlapsDrawn && !boxes.empty(); ++drawn) {
      const auto choice = static_cast<int>(random.Integer(0, options_.sampler_options_size() - 1));
      const double least_overlap = options_.sampler_options(choice);
      if (least_overlap >= 1) break;
      for (int trial = 0; trial < options_.trials(); ++trial) {
        const Rect window = DrawWindow(size, random);
        const auto is_shown = [&](const Box& box) {
          return HoldsCentre(window, box) &&
                 IntersectionOverUnion(CornersOf(window), box) >= least_overlap;
        };
        if (HasAllowedShape(window) && std::ranges::any_of(boxes, is_shown)) return window;
      }
    }
    return std::nullopt;
  }

  Rect DrawWindow(Size size, Random& random) const {
    const auto draw_side = [&](int whole) {
      return static_cast<int>(whole * random.Real(options_.min_scale(), options_.max_scale()));
    };
    const int height = draw_side(size.height);
    const int width = draw_side(size.width);
    return {static_cast<int>(random.Real(0, size.height - height)),
            static_cast<int>(random.Real(0, size.width - width)), height, width};
  }

  bool HasAllowedShape(const Rect& window) const {
    return window.width >= options_.min_aspect_ratio() * window.height &&
           window.width <= options_.max_aspect_ratio() * window.height;
  }

  RandomIoUCropOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomIoUCrop", RandomIoUCrop, RandomIoUCropOptions);

}  // namespace
}  // namespace framefeed
