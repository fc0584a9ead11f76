#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/image_to_tensor.pb.h"

namespace framefeed {
namespace {

class ImageToTensor final : public PictureTransform {
 public:
  explicit ImageToTensor(const ImageToTensorOptions& options) : PictureTransform(options) {}

 private:
  absl::Status Edit(Sample&, const std::string& key, Picture& picture, Random) const override {
    if (picture.dtype() != DType::kUint8) {
      return InvalidArgument("'", key, "' is ", Describe(picture.dtype(), picture.shape()),
                             ", not a uint8 picture");
    }
    picture.ScaleToUnitRange();
    picture.SetLayout(Layout::kCTHW);
    return absl::OkStatus();
  }
};

FRAMEFEED_REGISTER(Transform, "ImageToTensor", ImageToTensor, ImageToTensorOptions);

}  // namespace
}  // namespace framefeed
