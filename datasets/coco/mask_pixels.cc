#include "framefeed/datasets/coco/mask_pixels.h"

#include <numeric>
#include <optional>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/kernels/renderer.h"
#include "framefeed/kernels/run_painter.h"

namespace framefeed::internal {

namespace {

class MaskPixels final : public PixelSource {
 public:
  MaskPixels(std::vector<kernels::Runs> masks, Size size) : masks_(std::move(masks)), size_(size) {}

  PixelFormat format() const override { return {.size = size_, .channels = 1}; }
  std::optional<int64_t> GroupOf(int64_t) const override { return std::nullopt; }

  absl::Status Decode(Targets targets, RenderPass&) const override {
    std::optional<kernels::RunPainter> painter;
    const PixelRecipe* recipe = nullptr;
    for (const FrameTarget& target : targets) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      if (kernels::RunPainter::Handles(*target.recipe)) {
        if (std::exchange(recipe, target.recipe) != target.recipe) painter.emplace(size_, *recipe);
        painter->Paint(masks_[target.frame], reinterpret_cast<uint8_t*>(target.buffer.data));
      } else {
        RenderFromPixels(target);
      }
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

 private:
  void RenderFromPixels(const FrameTarget& target) const {
    std::vector<uint8_t> whole(static_cast<size_t>(size_.height) * size_.width);
    kernels::RunPainter(size_, PixelRecipe::Identity(size_, DType::kUint8))
        .Paint(masks_[target.frame], whole.data());
    kernels::Renderer({.size = size_, .channels = 1}, *target.recipe)
        .Run({{{reinterpret_cast<const std::byte*>(whole.data()), size_.width}}}, target.buffer);
  }

  std::vector<kernels::Runs> masks_;
  Size size_;
};

}  // namespace

Picture MaskPicture(std::vector<kernels::Runs> masks, Size size, int views) {
  std::vector<int64_t> frames(masks.size());
  std::iota(frames.begin(), frames.end(), 0);
  Picture picture =
      Picture::Clip(std::make_shared<MaskPixels>(std::move(masks), size), std::move(frames), views);
  picture.SetLayout(Layout::kTHW);
  return picture;
}

}  // namespace framefeed::internal
