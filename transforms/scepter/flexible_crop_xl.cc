#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/scepter/flexible_crop_xl.pb.h"
#include "framefeed/transforms/scepter/meta_values.h"
#include "framefeed/transforms/scepter/registration.h"

namespace framefeed {
namespace {

class FlexibleCropXL final : public PictureTransform {
 public:
  explicit FlexibleCropXL(const FlexibleCropXLOptions& options)
      : PictureTransform(options), options_(options) {}

 private:
  absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                    Random random) const override {
    FF_ASSIGN_OR_RETURN(const Size target,
                        internal::MetaImageSize(sample, internal::SizeIfGiven(options_)));
    const Size size = picture.size();
    if (target.height > size.height || target.width > size.width) {
      return InvalidArgument("a ", target.width, "x", target.height, " crop does not fit a ",
                             size.width, "x", size.height, " picture; put FlexibleResize first");
    }
    const Rect window = options_.is_center()
                            ? Rect{(size.height - target.height) / 2,
                                   (size.width - target.width) / 2, target.height, target.width}
                            : internal::PlaceAtRandom(target, size, random);
    const auto record = [&](const char* suffix, int64_t vertical, int64_t horizontal) {
      sample.fields[key + suffix] = Tensor::Of(std::vector{vertical, horizontal}, {2});
    };
    record("_original_size_as_tuple", size.height, size.width);
    record("_target_size_as_tuple", target.height, target.width);
    record("_crop_coords_top_left", window.top, window.left);
    return Geometry(sample, key, picture).Crop(window);
  }

  FlexibleCropXLOptions options_;
};

FF_REGISTER_FOR_SCEPTER("FlexibleCropXL", FlexibleCropXL, FlexibleCropXLOptions);

}  // namespace
}  // namespace framefeed
