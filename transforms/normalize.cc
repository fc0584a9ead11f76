#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/normalize.pb.h"
#include "framefeed/transforms/picture_transform.h"
#include "framefeed/transforms/scepter/registration.h"

namespace framefeed {
namespace {

class Normalize final : public internal::PictureTransform {
 public:
  explicit Normalize(const NormalizeOptions& options)
      : PictureTransform(options), options_(options) {}

 private:
  absl::Status Edit(Sample&, const std::string& key, Picture& picture, Random) const override {
    if (picture.dtype() != DType::kFloat32) {
      return InvalidArgument("'", key,
                             "' is still uint8; put VideoToTensor or ImageToTensor first");
    }
    if (std::max(options_.mean_size(), options_.std_size()) > picture.channels()) {
      return InvalidArgument("'", key, "' has one channel, but mean and std are for three");
    }
    picture.Standardize(options_.mean(), options_.std());
    return absl::OkStatus();
  }

  NormalizeOptions options_;
};

FRAMEFEED_REGISTER(Transform, "Normalize", Normalize, NormalizeOptions);
FF_REGISTER_FOR_SCEPTER("NormalizeVideo", Normalize, NormalizeOptions, internal::kVideoDefaults);

}  // namespace
}  // namespace framefeed
