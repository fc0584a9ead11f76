#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/color/grey_channels.h"
#include "framefeed/transforms/color/rgb.pb.h"

namespace framefeed {
namespace {

class RGB final : public PictureTransform {
 public:
  explicit RGB(const RGBOptions& options) : PictureTransform(options) {}

 private:
  absl::Status Edit(Sample&, const std::string&, Picture& picture, Random) const override {
    return picture.channels() >= 3 ? absl::OkStatus() : internal::MakeGrey(picture, 3);
  }
};

FRAMEFEED_REGISTER(Transform, "RGB", RGB, RGBOptions);

}  // namespace
}  // namespace framefeed
