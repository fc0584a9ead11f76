#pragma once

#include <functional>
#include <utility>

#include "framefeed/core/data/picture.h"
#include "framefeed/render/native_source.h"

namespace framefeed::internal {

// The pixels of a view as the source of further edits, for a step that its recipe cannot express.
// Frame i is the view's i-th. Nothing is computed before a pass needs it.
class StagedView final : public PixelSource {
 public:
  // Changes one frame in place. It also gets the frame's number.
  using Edit = std::function<absl::Status(const Tensor& pixels, int64_t frame)>;

  // `edit` may be empty.
  StagedView(View input, bool channels_last, Edit edit)
      : input_(std::move(input)), channels_last_(channels_last), edit_(std::move(edit)) {}

  Size frame_size() const override { return input_.recipe.canvas; }
  int channels() const override { return input_.source->channels(); }
  DType dtype() const override { return input_.recipe.dtype; }
  absl::Status Render(std::span<const FrameTarget> targets) const override;

  const View& input() const { return input_; }
  bool channels_last() const { return channels_last_; }
  const Edit& edit() const { return edit_; }

 private:
  View input_;
  bool channels_last_;
  Edit edit_;
};

// Makes each view the source of a fresh recipe. `edit` counts frames through all views.
void Restage(Picture& picture, const StagedView::Edit& edit = {});

// Makes a float32 picture render as `float_type`. No edit may follow.
void SetFloatType(Picture& picture, DType float_type);

}  // namespace framefeed::internal
