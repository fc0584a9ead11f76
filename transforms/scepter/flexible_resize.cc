#include <algorithm>
#include <cmath>

#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/scepter/flexible_resize.pb.h"
#include "framefeed/transforms/scepter/meta_values.h"
#include "framefeed/transforms/scepter/registration.h"

namespace framefeed {
namespace {

class FlexibleResize final : public GeometricTransform {
 public:
  explicit FlexibleResize(const FlexibleResizeOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random) const override {
    Sample& sample = geometry.sample();
    FF_ASSIGN_OR_RETURN(const Size target,
                        internal::MetaImageSize(sample, internal::SizeIfGiven(options_)));
    sample.meta.try_emplace("image_size", SizeTensor(target));
    const double height = geometry.size().height;
    const double width = geometry.size().width;
    const double scale = std::max(target.width / width, target.height / height);
    const int64_t new_height = std::llrint(scale * height);
    const int64_t new_width = std::llrint(scale * width);
    FF_RETURN_IF_ERROR(CheckFrameSize(new_height, new_width));
    return geometry.Resize({static_cast<int>(new_height), static_cast<int>(new_width)},
                           internal::FilterOf(options_));
  }

  FlexibleResizeOptions options_;
};

FF_REGISTER_FOR_SCEPTER("FlexibleResize", FlexibleResize, FlexibleResizeOptions);

}  // namespace
}  // namespace framefeed
