#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/video_to_tensor.pb.h"

namespace framefeed {
namespace {

class VideoToTensor final : public PictureTransform {
 public:
  explicit VideoToTensor(const VideoToTensorOptions& options)
      : PictureTransform(options), options_(options) {}

 private:
  absl::Status Edit(Sample&, const std::string& key, Picture& picture, Random) const override {
    const bool makes_floats = options_.dtype() == VideoToTensorOptions::FLOAT32;
    if (!picture.is_clip() || (picture.dtype() != DType::kUint8 && !makes_floats) ||
        picture.layout() != Layout::kTHWC) {
      return InvalidArgument("'", key, "' is ", Describe(picture.dtype(), picture.shape()),
                             ", not a uint8 (T, H, W, C) clip");
    }
    if (makes_floats) picture.ScaleToUnitRange();
    constexpr Layout kLayouts[] = {Layout::kCTHW, Layout::kTCHW, Layout::kTHWC};
    picture.SetLayout(kLayouts[options_.layout()]);
    return absl::OkStatus();
  }

  VideoToTensorOptions options_;
};

FRAMEFEED_REGISTER(Transform, "VideoToTensor", VideoToTensor, VideoToTensorOptions);

}  // namespace
}  // namespace framefeed
