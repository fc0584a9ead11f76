#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "framefeed/core/data/picture.h"
#include "framefeed/render/frame_operation.h"
#include "framefeed/render/native_source.h"

namespace framefeed::internal {

// The pixels of views as the source of further edits, for a step that a recipe cannot express. Its
// frames are those of its inputs, one after another. Nothing is computed before a pass needs it.
class StagedView final : public PixelSource {
 public:
  // Changes one frame in place. It also gets the frame's number.
  using Edit = std::function<absl::Status(const Tensor& pixels, int64_t frame)>;

  // What is done to each frame. There may be an edit or operations, or neither.
  struct Work {
    bool channels_last = false;
    Edit edit = {};
    FrameOperations operations = {};  // They need uint8 with the channels first.
  };

  // Requires at least one input, and that all agree in size, channels and type.
  StagedView(std::vector<View> inputs, Work work);

  Size frame_size() const override { return inputs_[0].recipe.canvas; }
  int channels() const override { return inputs_[0].source->channels(); }
  DType dtype() const override { return inputs_[0].recipe.dtype; }
  absl::Status Render(std::span<const FrameTarget> targets) const override;

  const std::vector<View>& inputs() const { return inputs_; }
  const Work& work() const { return work_; }
  // It is 1 if no input is staged, and otherwise one more than the deepest input's.
  int depth() const { return depth_; }
  // The number of the input that a frame comes from, and the frame of that input's source.
  std::pair<size_t, int64_t> OriginOf(int64_t frame) const;

 private:
  std::vector<View> inputs_;
  Work work_;
  int depth_ = 1;
};

// Makes each view the source of a fresh recipe. `edit` counts frames through all views.
void Restage(Picture& picture, const StagedView::Edit& edit = {});

// Defers operations on every frame. They join those that came just before. Requires uint8.
void Operate(Picture& picture, const FrameOperations& operations);

// The first clip, lengthened by the frames of the others. Requires that they differ in nothing but
// their length.
Picture JoinClips(std::span<const Picture> clips);

// Makes a float32 picture render as `float_type`. No edit may follow.
void SetFloatType(Picture& picture, DType float_type);

}  // namespace framefeed::internal
