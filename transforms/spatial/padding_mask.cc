#include <algorithm>
#include <memory>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/add_field.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/base/scenes.h"
#include "framefeed/transforms/spatial/padding_mask.pb.h"

namespace framefeed {
namespace {

// One channel of one level, which no filter changes.
class Constant final : public PixelSource {
 public:
  Constant(Size size, uint8_t level) : size_(size), level_(level) {}

  PixelFormat format() const override { return {.size = size_, .channels = 1}; }
  std::optional<int64_t> GroupOf(int64_t) const override { return std::nullopt; }

  absl::Status Decode(Targets targets, internal::RenderPass&) const override {
    for (const FrameTarget& target : targets) {
      const PixelRecipe& recipe = *target.recipe;
      if (recipe.dtype != DType::kUint8) return InvalidArgument("a padding mask must stay uint8");
      const int64_t width = recipe.canvas.width;
      std::fill_n(target.buffer.data, recipe.canvas.height * width,
                  static_cast<std::byte>(recipe.fill[0]));
      for (int y = recipe.top; y < recipe.top + recipe.window.height; ++y)
        std::fill_n(target.buffer.data + y * width + recipe.left, recipe.window.width,
                    std::byte{level_});
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

 private:
  Size size_;
  uint8_t level_;
};

class PaddingMask final : public Transform {
 public:
  explicit PaddingMask(const PaddingMaskOptions& options) : options_(options) {}

  absl::Status Apply(Sample& sample, Random) const override {
    FF_ASSIGN_OR_RETURN(const std::string input,
                        internal::OnePictureKey(sample, options_.input_key()));
    return internal::ForEachScene(
        sample, {&input, 1},
        [&](Sample& scene, std::span<const std::string> keys) { return AddMask(scene, keys[0]); });
  }

 private:
  absl::Status AddMask(Sample& sample, const std::string& input) const {
    const Picture& picture = std::get<Picture>(sample.fields.at(input));
    const uint8_t on_picture = options_.invert() ? 1 : 0;
    Picture pixels = Picture::Images(std::make_shared<Constant>(picture.size(), on_picture),
                                     std::vector<int64_t>(picture.views(), 0));
    pixels.SetLayout(Layout::kTHW);
    Masks mask = {{input}, std::move(pixels), Filter::kNearestPillow};
    mask.fill = options_.invert() ? 0 : 1;
    return internal::AddField(sample.fields, options_.key(), std::move(mask), "PaddingMask");
  }

  PaddingMaskOptions options_;
};

FRAMEFEED_REGISTER(Transform, "PaddingMask", PaddingMask, PaddingMaskOptions);

}  // namespace
}  // namespace framefeed
