#include <span>
#include <vector>

#include "framefeed/kernels/color_steps.h"
#include "framefeed/transforms/base/amount_range.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/scepter/color_jitter_general.pb.h"
#include "framefeed/transforms/scepter/registration.h"

namespace framefeed {
namespace {

using Kind = kernels::ColorStep::Kind;

struct StepRange {
  Kind kind;
  double low = 0;
  double high = 0;
};

class ColorJitterGeneral final : public PictureTransform {
 public:
  static Registry<Transform>::Result Create(const ColorJitterGeneralOptions& options) {
    if (options.hue_size() == 1 && options.hue(0) < 0)
      return InvalidArgument("a single hue must not be negative");
    return std::make_shared<ColorJitterGeneral>(options);
  }

  explicit ColorJitterGeneral(const ColorJitterGeneralOptions& options)
      : PictureTransform(options), options_(options) {
    const auto add = [&](Kind kind, std::span<const double> values, double neutral, double least) {
      const auto range = internal::AmountRange::Of(values, neutral, least);
      if (!range.IsOnly(neutral)) ranges_.push_back({kind, range.low, range.high});
    };
    add(Kind::kBrightness, options.brightness(), 1, 0);
    add(Kind::kContrast, options.contrast(), 1, 0);
    add(Kind::kSaturation, options.saturation(), 1, 0);
    add(Kind::kHue, options.hue(), 0, -1);
  }

 private:
  // The steps that a picture takes, in order. Their amounts are drawn later.
  std::vector<StepRange> Plan(Random random) const {
    std::vector<StepRange> steps = ranges_;
    if (options_.shuffle()) random.Shuffle(std::span(steps));
    if (random.Real() < options_.grayscale()) {
      const auto channel = static_cast<double>(random.Integer(0, 2));
      steps.insert(options_.gray_first() ? steps.begin() : steps.end(),
                   {options_.is_split() ? Kind::kOneChannel : Kind::kGrey, channel, channel});
    }
    return steps;
  }

  absl::Status Edit(Sample&, const std::string& key, Picture& picture,
                    Random random) const override {
    if (picture.channels() != 3) return InvalidArgument("'", key, "' is not an RGB picture");
    if (picture.dtype() != DType::kFloat32) FF_RETURN_IF_ERROR(internal::CheckIsInLevels(picture));
    const std::vector<StepRange> steps = Plan(random.Derive(0));
    if (steps.empty()) return absl::OkStatus();
    const Layout layout = picture.layout();
    picture.SetLayout(Layout::kTCHW);
    EditFrames(picture, [steps, random, consistent = options_.consistent()](const Tensor& pixels,
                                                                            int64_t position) {
      Random draws = random.Derive(1 + (consistent ? 0 : position));
      for (const StepRange& range : steps) {
        const kernels::ColorStep step = {range.kind,
                                         static_cast<float>(draws.Real(range.low, range.high))};
        if (pixels.dtype() == DType::kUint8) {
          kernels::ApplyColorStep(step, pixels.values<uint8_t>());
        } else {
          kernels::ApplyColorStep(step, pixels.values<float>());
        }
      }
      return absl::OkStatus();
    });
    picture.SetLayout(layout);
    return absl::OkStatus();
  }

  ColorJitterGeneralOptions options_;
  std::vector<StepRange> ranges_;
};

FF_REGISTER_FOR_SCEPTER("ColorJitterGeneral", ColorJitterGeneral, ColorJitterGeneralOptions);

}  // namespace
}  // namespace framefeed
