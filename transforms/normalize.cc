#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/normalize.pb.h"

namespace framefeed {
namespace {

// Floats that the user's own code made may be on any scale.
bool IsKnownToBeFromZeroToOne(const Picture& picture) {
  const PixelRecipe& recipe = picture.recipe();
  return picture.source().format().dtype == DType::kUint8 && recipe.scale[0] == 1 / 255.F &&
         recipe.bias[0] == 0;
}

bool AreLevels(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return value >= 10; });
}

class Normalize final : public PictureTransform {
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
    if ((AreLevels(options_.mean()) || AreLevels(options_.std())) &&
        IsKnownToBeFromZeroToOne(picture)) {
      return InvalidArgument(
          "'", key,
          "' has values from 0 to 1, but mean and std are for levels from 0 to 255; divide them by "
          "255, or give them to NormalizeLevels in place of ImageToTensor or VideoToTensor");
    }
    picture.Standardize(options_.mean(), options_.std());
    return absl::OkStatus();
  }

  NormalizeOptions options_;
};

FRAMEFEED_REGISTER(Transform, "Normalize", Normalize, NormalizeOptions);

}  // namespace
}  // namespace framefeed
