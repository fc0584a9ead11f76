#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/normalize_levels.pb.h"
#include "framefeed/transforms/picture_transform.h"

namespace framefeed {

namespace {

class NormalizeLevels final : public internal::PictureTransform {
 public:
  explicit NormalizeLevels(const NormalizeLevelsOptions& options)
      : PictureTransform(options), options_(options) {}

 private:
  absl::Status Edit(Sample&, const std::string&, Picture& picture, Random) const override {
    if (picture.dtype() != DType::kUint8)
      return InvalidArgument("mean and std are for levels; use them or ImageToTensor, not both");
    picture.Standardize(options_.mean(), options_.std());
    picture.SetLayout(Layout::kCTHW);
    return absl::OkStatus();
  }

  NormalizeLevelsOptions options_;
};

FRAMEFEED_REGISTER(Transform, "NormalizeLevels", NormalizeLevels, NormalizeLevelsOptions);

}  // namespace

}  // namespace framefeed
