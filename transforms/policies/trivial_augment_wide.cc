#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/policies/torchvision_steps.h"
#include "framefeed/transforms/policies/trivial_augment_wide.pb.h"

namespace framefeed {
namespace {

constexpr internal::StepLimits kLimits = {
    .shear = 0.99, .shift_x = 32, .shift_y = 32, .degrees = 135, .blend = 0.99, .bits_cleared = 6};

struct TrivialAugmentWide {
  static Registry<Transform>::Result Create(const TrivialAugmentWideOptions& options) {
    const int strongest = options.num_magnitude_bins() - 1;
    const Filter filter = internal::TorchFilterOf(options);
    const auto policy = [=](Size size, Random& random) {
      const double strength = static_cast<double>(random.Integer(0, strongest)) / strongest;
      return std::vector{internal::DrawTorchvisionStep(kLimits, strength, size, filter, random)};
    };
    return std::make_shared<internal::PolicyTransform>(options, policy, internal::FillOf(options));
  }
};

FRAMEFEED_REGISTER(Transform, "TrivialAugmentWide", TrivialAugmentWide, TrivialAugmentWideOptions);

}  // namespace
}  // namespace framefeed
