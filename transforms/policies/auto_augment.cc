#include <array>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/policies/auto_augment.pb.h"
#include "framefeed/transforms/policies/torchvision_steps.h"

namespace framefeed {
namespace {

using enum internal::StepKind;

struct LearnedStep {
  internal::StepKind kind;
  double probability;
  int magnitude = 0;  // From 0 to 9.
};

struct Pair {
  LearnedStep first;
  LearnedStep second;
};

using Pairs = std::array<Pair, 25>;

// These are the policies that Cubuk and others published with AutoAugment in 2018.
constexpr Pairs kImageNet = {{
    {{kPosterize, 0.4, 8}, {kRotate, 0.6, 9}},
    {{kSolarize, 0.6, 5}, {kAutocontrast, 0.6}},
    {{kEqualize, 0.8}, {kEqualize, 0.6}},
    {{kPosterize, 0.6, 7}, {kPosterize, 0.6, 6}},
    {{kEqualize, 0.4}, {kSolarize, 0.2, 4}},
    {{kEqualize, 0.4}, {kRotate, 0.8, 8}},
    {{kSolarize, 0.6, 3}, {kEqualize, 0.6}},
    {{kPosterize, 0.8, 5}, {kEqualize, 1}},
    {{kRotate, 0.2, 3}, {kSolarize, 0.6, 8}},
    {{kEqualize, 0.6}, {kPosterize, 0.4, 6}},
    {{kRotate, 0.8, 8}, {kSaturation, 0.4, 0}},
    {{kRotate, 0.4, 9}, {kEqualize, 0.6}},
    {{kEqualize, 0}, {kEqualize, 0.8}},
    {{kInvert, 0.6}, {kEqualize, 1}},
    {{kSaturation, 0.6, 4}, {kContrast, 1, 8}},
    {{kRotate, 0.8, 8}, {kSaturation, 1, 2}},
    {{kSaturation, 0.8, 8}, {kSolarize, 0.8, 7}},
    {{kSharpness, 0.4, 7}, {kInvert, 0.6}},
    {{kShearX, 0.6, 5}, {kEqualize, 1}},
    {{kSaturation, 0.4, 0}, {kEqualize, 0.6}},
    {{kEqualize, 0.4}, {kSolarize, 0.2, 4}},
    {{kSolarize, 0.6, 5}, {kAutocontrast, 0.6}},
    {{kInvert, 0.6}, {kEqualize, 1}},
    {{kSaturation, 0.6, 4}, {kContrast, 1, 8}},
    {{kEqualize, 0.8}, {kEqualize, 0.6}},
}};

constexpr Pairs kCifar10 = {{
    {{kInvert, 0.1}, {kContrast, 0.2, 6}},
    {{kRotate, 0.7, 2}, {kShiftX, 0.3, 9}},
    {{kSharpness, 0.8, 1}, {kSharpness, 0.9, 3}},
    {{kShearY, 0.5, 8}, {kShiftY, 0.7, 9}},
    {{kAutocontrast, 0.5}, {kEqualize, 0.9}},
    {{kShearY, 0.2, 7}, {kPosterize, 0.3, 7}},
    {{kSaturation, 0.4, 3}, {kBrightness, 0.6, 7}},
    {{kSharpness, 0.3, 9}, {kBrightness, 0.7, 9}},
    {{kEqualize, 0.6}, {kEqualize, 0.5}},
    {{kContrast, 0.6, 7}, {kSharpness, 0.6, 5}},
    {{kSaturation, 0.7, 7}, {kShiftX, 0.5, 8}},
    {{kEqualize, 0.3}, {kAutocontrast, 0.4}},
    {{kShiftY, 0.4, 3}, {kSharpness, 0.2, 6}},
    {{kBrightness, 0.9, 6}, {kSaturation, 0.2, 8}},
    {{kSolarize, 0.5, 2}, {kInvert, 0}},
    {{kEqualize, 0.2}, {kAutocontrast, 0.6}},
    {{kEqualize, 0.2}, {kEqualize, 0.6}},
    {{kSaturation, 0.9, 9}, {kEqualize, 0.6}},
    {{kAutocontrast, 0.8}, {kSolarize, 0.2, 8}},
    {{kBrightness, 0.1, 3}, {kSaturation, 0.7, 0}},
    {{kSolarize, 0.4, 5}, {kAutocontrast, 0.9}},
    {{kShiftY, 0.9, 9}, {kShiftY, 0.7, 9}},
    {{kAutocontrast, 0.9}, {kSolarize, 0.8, 3}},
    {{kEqualize, 0.8}, {kInvert, 0.1}},
    {{kShiftY, 0.7, 9}, {kAutocontrast, 0.9}},
}};

constexpr Pairs kSvhn = {{
    {{kShearX, 0.9, 4}, {kInvert, 0.2}},      {{kShearY, 0.9, 8}, {kInvert, 0.7}},
    {{kEqualize, 0.6}, {kSolarize, 0.6, 6}},  {{kInvert, 0.9}, {kEqualize, 0.6}},
    {{kEqualize, 0.6}, {kRotate, 0.9, 3}},    {{kShearX, 0.9, 4}, {kAutocontrast, 0.8}},
    {{kShearY, 0.9, 8}, {kInvert, 0.4}},      {{kShearY, 0.9, 5}, {kSolarize, 0.2, 6}},
    {{kInvert, 0.9}, {kAutocontrast, 0.8}},   {{kEqualize, 0.6}, {kRotate, 0.9, 3}},
    {{kShearX, 0.9, 4}, {kSolarize, 0.3, 3}}, {{kShearY, 0.8, 8}, {kInvert, 0.7}},
    {{kEqualize, 0.9}, {kShiftY, 0.6, 6}},    {{kInvert, 0.9}, {kEqualize, 0.6}},
    {{kContrast, 0.3, 3}, {kRotate, 0.8, 4}}, {{kInvert, 0.8}, {kShiftY, 0, 2}},
    {{kShearY, 0.7, 6}, {kSolarize, 0.4, 8}}, {{kInvert, 0.6}, {kRotate, 0.8, 4}},
    {{kShearY, 0.3, 7}, {kShiftX, 0.9, 3}},   {{kShearX, 0.1, 6}, {kInvert, 0.6}},
    {{kSolarize, 0.7, 2}, {kShiftY, 0.6, 7}}, {{kShearY, 0.8, 4}, {kInvert, 0.8}},
    {{kShearX, 0.7, 9}, {kShiftY, 0.8, 3}},   {{kShearY, 0.8, 5}, {kAutocontrast, 0.7}},
    {{kShearX, 0.7, 2}, {kInvert, 0.1}},
}};

struct AutoAugment {
  static Registry<Transform>::Result Create(const AutoAugmentOptions& options) {
    const Pairs* const pairs = std::array{&kImageNet, &kCifar10, &kSvhn}[options.policy()];
    const Filter filter = internal::TorchFilterOf(options);
    const auto policy = [=](Size size, Random& random) {
      const Pair& pair = (*pairs)[random.Integer(0, std::ssize(*pairs) - 1)];
      std::vector<internal::PolicyStep> steps;
      for (const LearnedStep& step : {pair.first, pair.second}) {
        if (random.Real() >= step.probability) continue;
        const double amount = internal::WithRandomSign(step.magnitude / 9.0, random);
        steps.push_back(internal::TorchvisionStep(step.kind, internal::AutoAugmentLimits(size),
                                                  amount, size, filter));
      }
      return steps;
    };
    return std::make_shared<internal::PolicyTransform>(options, policy, internal::FillOf(options));
  }
};

FRAMEFEED_REGISTER(Transform, "AutoAugment", AutoAugment, AutoAugmentOptions);

}  // namespace
}  // namespace framefeed
