#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/warnings.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/normalize_levels.pb.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {

namespace {

class NormalizeLevels final : public PictureTransform {
 public:
  static Registry<Transform>::Result Create(const NormalizeLevelsOptions& options) {
    // A std of 1 only leaves the levels unscaled, and one of 255 alone gives values from 0 to 1.
    const auto are_fractions = [](const auto& values) {
      return std::ranges::any_of(values, [](double value) { return value > 0 && value < 1; }) &&
             std::ranges::all_of(values, [](double value) { return value <= 1; });
    };
    if (are_fractions(options.mean()) || are_fractions(options.std())) {
      FF_RETURN_IF_ERROR(internal::RefuseToGuess(
          "", "mean and std apply to levels from 0 to 255, but these are for values from 0 to 1",
          "multiply them by 255, or give them to Normalize after ImageToTensor or VideoToTensor"));
    }
    return std::make_shared<NormalizeLevels>(options);
  }

  explicit NormalizeLevels(const NormalizeLevelsOptions& options)
      : PictureTransform(options), options_(options) {}

 private:
  absl::Status Edit(Sample&, const std::string& key, Picture& picture, Random) const override {
    if (picture.dtype() == DType::kFloat32) {
      return InvalidArgument("mean and std are for levels, but '", key,
                             "' has floats; use them or ImageToTensor, not both, and for a file of "
                             "floats use ImageToTensor and Normalize");
    }
    const auto is_deep = [](double value) { return value > 256; };
    if (picture.format().has_fractions && (std::ranges::any_of(options_.mean(), is_deep) ||
                                           std::ranges::any_of(options_.std(), is_deep))) {
      return InvalidArgument("'", key,
                             "' has levels from 0 to 255, but mean and std are for its file's own "
                             "values; set mode to unchanged");
    }
    FF_RETURN_IF_ERROR(
        WithContext(internal::StandardizeEach(options_.mean(), options_.std(), picture), key));
    picture.SetLayout(Layout::kCTHW);
    return absl::OkStatus();
  }

  NormalizeLevelsOptions options_;
};

FRAMEFEED_REGISTER(Transform, "NormalizeLevels", NormalizeLevels, NormalizeLevelsOptions);

}  // namespace

}  // namespace framefeed
