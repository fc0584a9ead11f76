#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/normalize.pb.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {
namespace {

// Floats that the user's own code made may be on any scale.
bool IsKnownToBeFromZeroToOne(const Picture& picture) {
  const PixelRecipe& recipe = picture.recipe();
  const DType stored = picture.source().format().dtype;
  return recipe.bias[0] == 0 && ((stored == DType::kUint8 && recipe.scale[0] == 1 / 255.F) ||
                                 (stored == DType::kUint16 && recipe.scale[0] == 1 / 65535.F));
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
      return InvalidArgument("'", key, "' is still ", DTypeName(picture.dtype()),
                             "; put VideoToTensor or ImageToTensor first");
    }
    if ((AreLevels(options_.mean()) || AreLevels(options_.std())) &&
        IsKnownToBeFromZeroToOne(picture)) {
      const int white = picture.source().format().dtype == DType::kUint8 ? 255 : 65535;
      return InvalidArgument(
          "'", key, "' has values from 0 to 1, but mean and std are for levels from 0 to ", white,
          "; divide them by ", white,
          ", or give them to NormalizeLevels in place of ImageToTensor or VideoToTensor");
    }
    return WithContext(internal::StandardizeEach(options_.mean(), options_.std(), picture), key);
  }

  NormalizeOptions options_;
};

FRAMEFEED_REGISTER(Transform, "Normalize", Normalize, NormalizeOptions);

}  // namespace
}  // namespace framefeed
