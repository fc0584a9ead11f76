#include <optional>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/policies/rand_augment.pb.h"
#include "framefeed/transforms/policies/timm_policy.h"
#include "framefeed/transforms/policies/torchvision_steps.h"

namespace framefeed {
namespace {

absl::StatusOr<internal::Policy> PolicyOf(const RandAugmentOptions& options) {
  const std::optional<Filter> filter =
      options.has_interpolation() ? std::optional(internal::TorchFilterOf(options)) : std::nullopt;
  if (options.has_policy()) {
    if (options.has_num_ops() || options.has_magnitude() || options.has_num_magnitude_bins())
      return InvalidArgument(
          "policy replaces num_ops, magnitude and num_magnitude_bins, so leave those out");
    return internal::TimmPolicy(options.policy(), filter);
  }
  if (options.magnitude() >= options.num_magnitude_bins())
    return InvalidArgument("magnitude must be below num_magnitude_bins");
  const double strength = options.magnitude() / (options.num_magnitude_bins() - 1.0);
  return [strength, filter, count = options.num_ops()](Size size, Random& random) {
    const internal::StepLimits limits = internal::AutoAugmentLimits(size);
    std::vector<internal::PolicyStep> steps;
    for (int i = 0; i < count; ++i)
      steps.push_back(internal::DrawTorchvisionStep(limits, strength, size,
                                                    filter.value_or(Filter::kNearest), random));
    return steps;
  };
}

struct RandAugment {
  static Registry<Transform>::Result Create(RandAugmentOptions options) {
    if (options.fill().empty()) options.add_fill(options.has_policy() ? 128 : 0);
    FF_ASSIGN_OR_RETURN(internal::Policy policy, PolicyOf(options));
    return std::make_shared<internal::PolicyTransform>(options, std::move(policy),
                                                       internal::FillOf(options));
  }
};

FRAMEFEED_REGISTER(Transform, "RandAugment", RandAugment, RandAugmentOptions);

}  // namespace
}  // namespace framefeed
