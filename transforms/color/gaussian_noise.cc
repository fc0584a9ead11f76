#include "framefeed/core/config/registry.h"
#include "framefeed/core/text_hash.h"
#include "framefeed/kernels/normal_noise.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/color/gaussian_noise.pb.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {
namespace {

// Floats that the user's own code made may be on any scale, so only the recipe can tell.
bool IsKnownToLeaveZeroToOne(const Picture& picture) {
  const PixelRecipe& recipe = picture.recipe();
  const DType stored = picture.source().format().dtype;
  const float white = stored == DType::kFloat32 ? 0 : stored == DType::kUint8 ? 255 : 65535;
  return recipe.bias[0] < 0 || white * recipe.scale[0] + recipe.bias[0] > 1.001F;
}

class GaussianNoise final : public PictureTransform {
 public:
  explicit GaussianNoise(const GaussianNoiseOptions& options)
      : PictureTransform(options), noise_{options.mean(), options.sigma(), options.clip()} {}

 private:
  absl::Status Edit(Sample&, const std::string& key, Picture& picture,
                    Random random) const override {
    const bool in_levels = picture.dtype() == DType::kUint8;
    if (picture.format().needs_fractions || (!in_levels && picture.dtype() != DType::kFloat32)) {
      return InvalidArgument("'", key, "' has more than 8 bits; put the noise after ImageToTensor");
    }
    if (!in_levels && noise_.clip && IsKnownToLeaveZeroToOne(picture)) {
      return InvalidArgument("'", key,
                             "' has values outside 0 to 1, which clipping would destroy; ",
                             "add the noise before normalising, or set clip to false");
    }
    // Two pictures of a sample, such as a stereo pair, must not get the same noise.
    const Random own = internal::StreamOfText(key, random.Bits());
    EditFrames(picture, [in_levels, own, common = noise_](const Tensor& pixels, int64_t position) {
      kernels::NormalNoise noise = common;
      noise.key = own.Derive(position).Bits();
      in_levels ? kernels::AddNoise(noise, pixels.values<uint8_t>())
                : kernels::AddNoise(noise, pixels.values<float>());
      return absl::OkStatus();
    });
    return absl::OkStatus();
  }

  kernels::NormalNoise noise_;
};

FRAMEFEED_REGISTER(Transform, "GaussianNoise", GaussianNoise, GaussianNoiseOptions);

}  // namespace
}  // namespace framefeed
