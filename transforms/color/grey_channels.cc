#include "framefeed/transforms/color/grey_channels.h"

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "framefeed/core/data/render_pass.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/kernels/luma.h"
#include "framefeed/render/scratch.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {

namespace {

// Both frames are (C, H, W).
void WriteGrey(const Tensor& from, const Tensor& to) {
  const WorkScope transforming(Work::kTransforming);
  const Tensor grey = to.Row(0);
  if (from.shape()[0] == 1) {
    std::copy_n(from.data(), grey.bytes(), grey.data());
  } else if (from.dtype() == DType::kUint8) {
    kernels::Luma(from.values<uint8_t>(), grey.values<uint8_t>());
  } else {
    kernels::Luma(from.values<float>(), grey.values<float>());
  }
  for (int64_t c = 1; c < to.shape()[0]; ++c)
    std::copy_n(grey.data(), grey.bytes(), to.Row(c).data());
}

// Makes one frame grey as soon as it has arrived, and renders it into its targets.
struct GreyFrame final : FrameSink {
  absl::Status Consume() override {
    WriteGrey(arrived, grey);
    FF_ASSIGN_OR_RETURN(const Picture picture, PictureOf(grey, Layout::kTCHW, /*is_clip=*/false));
    RenderPass pass;
    return picture.source().Decode(targets, pass);
  }

  Tensor arrived;
  Tensor grey;
  std::vector<FrameTarget> targets;  // They ask for frame 0, which is the only one of `grey`.
};

// The frames of one view in grey. Unlike a stage, it may have other channels than its input.
class GreySource final : public PixelSource {
 public:
  GreySource(const View& input, int channels)
      : PixelSource(std::vector{input}), channels_(channels) {}

  PixelFormat format() const override {
    return {input().recipe.canvas, channels_, input().recipe.dtype};
  }
  std::optional<int64_t> GroupOf(int64_t) const override { return std::nullopt; }

  absl::Status Decode(Targets targets, RenderPass& pass) const override {
    const auto frames = std::make_shared<std::map<int64_t, GreyFrame>>();
    pass.Hold(frames);
    for (FrameTarget target : targets) {
      const int64_t number = std::exchange(target.frame, 0);
      (*frames)[number].targets.push_back(target);
    }
    for (auto& [number, frame] : *frames) {
      FF_ASSIGN_OR_RETURN(frame.arrived, Memory(pass, 0, input().source->format().channels));
      FF_ASSIGN_OR_RETURN(frame.grey, Memory(pass, 1, channels_));
      pass.Add(*input().source,
               {.frame = input().frames[number],
                .recipe = &input().recipe,
                .buffer = {frame.arrived.data(), frame.arrived.Row(0).size()},
                .sink = &frame,
                .cache = input().cache ? input().cache.get() : frame.targets[0].cache,
                .keeps_frame = frame.targets[0].keeps_frame});
    }
    return absl::OkStatus();
  }

 private:
  const View& input() const { return inputs()[0]; }

  absl::StatusOr<Tensor> Memory(RenderPass& pass, int number, int channels) const {
    const Shape shape = {channels, frame_size().height, frame_size().width};
    Tensor& memory = pass.SharedMemory(depth(), number, format().dtype, shape);
    if (memory.size() == 0) {
      FF_ASSIGN_OR_RETURN(memory, Scratch(format().dtype, shape));
    }
    return memory;
  }

  int channels_;
};

}  // namespace

absl::Status MakeGrey(Picture& picture, int channels) {
  const bool has_luma = picture.channels() == 3 &&
                        (picture.dtype() == DType::kUint8 || picture.dtype() == DType::kFloat32);
  if (!has_luma && picture.channels() != 1) {
    return InvalidArgument("it needs a grey picture, or RGB in uint8 or float32, not ",
                           Describe(picture.dtype(), picture.shape()));
  }
  if (picture.channels() == 1 && channels == 1) return absl::OkStatus();
  if (picture.layout() == Layout::kTHW) picture.SetLayout(Layout::kTHWC);
  for (View& view : picture.internal_views()) {
    view.source = std::make_shared<GreySource>(view, channels);
    view.recipe = PixelRecipe::Identity(view.recipe.canvas, view.recipe.dtype);
    std::iota(view.frames.begin(), view.frames.end(), 0);
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
