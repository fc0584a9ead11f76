#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/resize_to_budget.pb.h"

namespace framefeed {
namespace {

class ResizeToBudget final : public PictureTransform {
 public:
  static Registry<Transform>::Result Create(const ResizeToBudgetOptions& options) {
    if (options.min_pixels() > options.max_pixels())
      return InvalidArgument("min_pixels must not be above max_pixels");
    return std::make_shared<ResizeToBudget>(options);
  }

  explicit ResizeToBudget(const ResizeToBudgetOptions& options)
      : PictureTransform(options), options_(options) {}

 private:
  absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                    Random) const override {
    Geometry geometry(sample, key, picture);
    const Size size = SizeFor(geometry.size(), MostPixelsFor(picture.frames_per_view()));
    return geometry.Resize(size, internal::TorchFilterOf(options_));
  }

  double MostPixelsFor(int64_t frames) const {
    const auto of_frame = static_cast<double>(options_.max_pixels());
    if (!options_.has_max_clip_pixels()) return of_frame;
    const double share =
        static_cast<double>(options_.max_clip_pixels()) / static_cast<double>(frames);
    return std::clamp(share, static_cast<double>(options_.min_pixels()), of_frame);
  }

  Size SizeFor(Size given, double most_pixels) const {
    const double patch = options_.multiple();
    const auto side_of = [&](double patches) {
      return static_cast<int>(std::clamp(patches * patch, patch, 1e9));
    };
    const double height = given.height;
    const double width = given.width;
    const Size nearest = {side_of(std::rint(height / patch)), side_of(std::rint(width / patch))};
    const double pixels = static_cast<double>(nearest.height) * nearest.width;
    if (pixels > most_pixels) {
      const double shrinking = std::sqrt(height * width / most_pixels);
      return {side_of(std::floor(height / shrinking / patch)),
              side_of(std::floor(width / shrinking / patch))};
    }
    if (const auto fewest_pixels = static_cast<double>(options_.min_pixels());
        pixels < fewest_pixels) {
      const double growth = std::sqrt(fewest_pixels / (height * width));
      return {side_of(std::ceil(height * growth / patch)),
              side_of(std::ceil(width * growth / patch))};
    }
    return nearest;
  }

  ResizeToBudgetOptions options_;
};

FRAMEFEED_REGISTER(Transform, "ResizeToBudget", ResizeToBudget, ResizeToBudgetOptions);

}  // namespace
}  // namespace framefeed
