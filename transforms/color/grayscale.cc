#include <memory>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/color/grayscale.pb.h"
#include "framefeed/transforms/color/grey_channels.h"

namespace framefeed {
namespace {

class Grayscale final : public PictureTransform {
 public:
  static Registry<Transform>::Result Create(const GrayscaleOptions& options) {
    if (options.num_output_channels() == 2)
      return InvalidArgument("num_output_channels must be 1 or 3");
    return std::make_shared<Grayscale>(options);
  }

  explicit Grayscale(const GrayscaleOptions& options)
      : PictureTransform(options), channels_(options.num_output_channels()) {}

 private:
  absl::Status Edit(Sample&, const std::string&, Picture& picture, Random) const override {
    return internal::MakeGrey(picture, channels_);
  }

  int channels_;
};

FRAMEFEED_REGISTER(Transform, "Grayscale", Grayscale, GrayscaleOptions);

}  // namespace
}  // namespace framefeed
