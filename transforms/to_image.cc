#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/to_image.pb.h"

namespace framefeed {
namespace {

class ToImage final : public PictureTransform {
 public:
  explicit ToImage(const ToImageOptions& options) : PictureTransform(options) {}

 private:
  absl::Status Edit(Sample&, const std::string&, Picture& picture, Random) const override {
    picture.SetLayout(Layout::kTCHW);
    return absl::OkStatus();
  }
};

FRAMEFEED_REGISTER(Transform, "ToImage", ToImage, ToImageOptions);

}  // namespace
}  // namespace framefeed
