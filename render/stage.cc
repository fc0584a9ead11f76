#include "framefeed/render/stage.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "framefeed/render/cpu_pass.h"

namespace framefeed::internal {

absl::Status StagedView::Render(std::span<const FrameTarget> targets) const {
  CpuPass pass;
  for (const FrameTarget& target : targets) pass.Add(*this, target);
  return pass.Run();
}

void Restage(Picture& picture, const StagedView::Edit& edit) {
  const bool channels_last = picture.layout() == Layout::kTHWC;
  for (int64_t before = 0; View& view : picture.internal_views()) {
    StagedView::Edit own_edit;
    if (edit)
      own_edit = [=](const Tensor& pixels, int64_t frame) { return edit(pixels, before + frame); };
    view.source = std::make_shared<StagedView>(view, channels_last, std::move(own_edit));
    view.recipe = PixelRecipe::Identity(view.source->frame_size(), view.source->dtype());
    std::iota(view.frames.begin(), view.frames.end(), 0);
    before += std::ssize(view.frames);
  }
}

void SetFloatType(Picture& picture, DType float_type) {
  if (picture.dtype() != DType::kFloat32 || !IsHalf(float_type)) return;
  const auto is_foreign = [](const View& view) {
    return dynamic_cast<const NativeSource*>(view.source.get()) == nullptr &&
           dynamic_cast<const StagedView*>(view.source.get()) == nullptr;
  };
  if (std::ranges::any_of(picture.internal_views(), is_foreign)) Restage(picture);
  for (View& view : picture.internal_views()) view.recipe.dtype = float_type;
}

}  // namespace framefeed::internal
