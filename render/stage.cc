#include "framefeed/render/stage.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "framefeed/render/cpu_pass.h"

namespace framefeed::internal {

namespace {

// Makes a view show a whole stage as it is.
void Show(std::vector<View> inputs, StagedView::Work work, View& view) {
  size_t length = 0;
  for (const View& input : inputs) length += input.frames.size();
  view.source = std::make_shared<StagedView>(std::move(inputs), std::move(work));
  view.recipe = PixelRecipe::Identity(view.source->frame_size(), view.source->dtype());
  view.frames.resize(length);
  std::iota(view.frames.begin(), view.frames.end(), 0);
}

}  // namespace

StagedView::StagedView(std::vector<View> inputs, Work work)
    : inputs_(std::move(inputs)), work_(std::move(work)) {
  for (const View& input : inputs_) {
    FF_REQUIRE(input.recipe.canvas == frame_size() && input.recipe.dtype == dtype());
    if (const auto* inner = dynamic_cast<const StagedView*>(input.source.get()))
      depth_ = std::max(depth_, inner->depth_ + 1);
  }
}

absl::Status StagedView::Render(std::span<const FrameTarget> targets) const {
  CpuPass pass;
  for (const FrameTarget& target : targets) pass.Add(*this, target);
  return pass.Run();
}

std::pair<size_t, int64_t> StagedView::OriginOf(int64_t frame) const {
  size_t input = 0;
  while (frame >= std::ssize(inputs_[input].frames)) frame -= std::ssize(inputs_[input++].frames);
  return {input, inputs_[input].frames[frame]};
}

void Restage(Picture& picture, const StagedView::Edit& edit) {
  for (int64_t before = 0; View& view : picture.internal_views()) {
    StagedView::Work work = {.channels_last = picture.layout() == Layout::kTHWC};
    if (edit)
      work.edit = [=](const Tensor& pixels, int64_t frame) { return edit(pixels, before + frame); };
    Show({view}, std::move(work), view);
    before += std::ssize(view.frames);
  }
}

void Operate(Picture& picture, const FrameOperations& operations) {
  FF_REQUIRE(picture.dtype() == DType::kUint8);
  if (operations.empty()) return;
  for (View& view : picture.internal_views()) {
    const auto* const stage = dynamic_cast<const StagedView*>(view.source.get());
    const bool joins = stage != nullptr && !stage->work().operations.empty() &&
                       view.recipe == PixelRecipe::Identity(stage->frame_size(), DType::kUint8);
    if (joins) {
      StagedView::Work work = stage->work();
      work.operations.insert(work.operations.end(), operations.begin(), operations.end());
      view.source = std::make_shared<StagedView>(stage->inputs(), std::move(work));
    } else {
      Show({view}, {.operations = operations}, view);
    }
  }
}

Picture JoinClips(std::span<const Picture> clips) {
  Picture joined = clips[0];
  for (int number = 0; View& view : joined.internal_views()) {
    std::vector<View> inputs;
    for (const Picture& clip : clips) inputs.push_back(clip.internal_views()[number]);
    Show(std::move(inputs), {}, view);
    ++number;
  }
  return joined;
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
