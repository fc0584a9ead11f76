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
    const bool is_as_loaded = picture.layout() == Layout::kTHWC || picture.layout() == Layout::kTHW;
    if (picture.dtype() == DType::kFloat32 && !is_as_loaded) {
      return InvalidArgument("'", key, "' is ", Describe(picture.dtype(), picture.shape()),
                             ", not a uint8 picture or another with its channels last");
    }
    picture.ScaleToUnitRange();
    picture.SetLayout(Layout::kCTHW);
    return absl::OkStatus();
  }
};

FRAMEFEED_REGISTER(Transform, "ImageToTensor", ImageToTensor, ImageToTensorOptions);

}  // namespace
}  // namespace framefeed
