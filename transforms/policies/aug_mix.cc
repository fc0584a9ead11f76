#include <iterator>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/distributions.h"
#include "framefeed/kernels/cross_fade.h"
#include "framefeed/render/stage.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/policies/aug_mix.pb.h"
#include "framefeed/transforms/policies/torchvision_steps.h"

namespace framefeed {
namespace {

using enum internal::StepKind;

// The last four need all_ops.
constexpr internal::StepKind kKinds[] = {
    kShearX,       kShearY,   kShiftX,     kShiftY,     kRotate,   kPosterize, kSolarize,
    kAutocontrast, kEqualize, kBrightness, kSaturation, kContrast, kSharpness};

// The changes to one copy, and that copy's part of its blend with all that came before.
struct Chain {
  std::vector<internal::PolicyStep> steps;
  float share = 0;
};

absl::Status CheckNothingFollows(const Sample& sample, const std::string& picture_key) {
  for (const auto& [key, value] : sample.fields) {
    const Annotation* const annotation = AnnotationOf(value);
    const auto* const rows = std::get_if<Rows>(&value);
    if (annotation && annotation->picture_key == picture_key && (!rows || rows->pins_picture)) {
      return InvalidArgument("'", key, "' cannot follow a blend of several warps; remove it, or ",
                             "use RandAugment or AutoAugment");
    }
  }
  return absl::OkStatus();
}

// Replaces one frame by its blend with the chains' results.
absl::Status Blend(const std::vector<Chain>& chains, const ChannelValues& fill, Layout layout,
                   const Tensor& pixels) {
  FF_ASSIGN_OR_RETURN(Picture original, PictureOf(pixels, layout, /*is_clip=*/false));
  // The chains read a copy, since the blend grows in place.
  FF_RETURN_IF_ERROR(Materialize(original).status());
  for (const Chain& chain : chains) {
    Picture copy = original;
    for (const internal::PolicyStep& step : chain.steps) {
      if (const auto* warp = std::get_if<internal::PolicyWarp>(&step)) {
        internal::WarpPicture(copy, warp->map, warp->filter, fill);
      } else {
        internal::Operate(copy, {std::get<internal::FrameOperation>(step)});
      }
    }
    FF_ASSIGN_OR_RETURN(const Tensor changed, copy.Render());
    kernels::CrossFade(chain.share, pixels, changed);
  }
  return absl::OkStatus();
}

class AugMix final : public PictureTransform {
 public:
  explicit AugMix(const AugMixOptions& options) : PictureTransform(options), options_(options) {}

 private:
  absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                    Random random) const override {
    FF_RETURN_IF_ERROR(internal::CheckIsInLevels(picture));
    FF_RETURN_IF_ERROR(CheckNothingFollows(sample, key));
    const Layout layout = picture.layout() == Layout::kTHWC ? Layout::kTHWC : Layout::kTCHW;
    EditFrames(picture, [chains = DrawChains(picture.size(), random),
                         fill = internal::FillOf(options_), layout](const Tensor& pixels, int64_t) {
      return Blend(chains, fill, layout, pixels);
    });
    return absl::OkStatus();
  }

  std::vector<Chain> DrawChains(Size size, Random& random) const {
    const double changed = internal::DrawBeta(options_.alpha(), random);
    double blended = 1 - changed;
    std::vector<Chain> chains;
    for (const double part :
         internal::DrawDirichlet(options_.alpha(), options_.mixture_width(), random)) {
      const double weight = changed * part;
      blended += weight;
      if (weight > 0)
        chains.push_back({DrawSteps(size, random), static_cast<float>(weight / blended)});
    }
    return chains;
  }

  std::vector<internal::PolicyStep> DrawSteps(Size size, Random& random) const {
    internal::StepLimits limits = internal::AutoAugmentLimits(size);
    limits.shift_x = size.width / 3.0;
    limits.shift_y = size.height / 3.0;
    limits.bits = 4;
    const int64_t kinds = std::ssize(kKinds) - (options_.all_ops() ? 0 : 4);
    const int64_t depth =
        options_.chain_depth() > 0 ? options_.chain_depth() : random.Integer(1, 3);
    std::vector<internal::PolicyStep> steps;
    for (int64_t i = 0; i < depth; ++i) {
      const internal::StepKind kind = kKinds[random.Integer(0, kinds - 1)];
      const double strength = static_cast<double>(random.Integer(0, options_.severity() - 1)) / 9;
      steps.push_back(internal::TorchvisionStep(kind, limits,
                                                internal::WithRandomSign(strength, random), size,
                                                internal::TorchFilterOf(options_)));
    }
    return steps;
  }

  AugMixOptions options_;
};

FRAMEFEED_REGISTER(Transform, "AugMix", AugMix, AugMixOptions);

}  // namespace
}  // namespace framefeed
