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
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/kernels/band_renderer.h"
#include "framefeed/kernels/luma.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {

namespace {

// Both frames are (C, H, W). Three channels must be uint8 or float32, whatever `picture_type` is.
void WriteGrey(const Tensor& from, const Tensor& to, DType picture_type) {
  const Tensor grey = to.Row(0);
  if (from.shape()[0] == 1) {
    std::copy_n(from.data(), grey.bytes(), grey.data());
  } else if (from.dtype() == DType::kUint8) {
    kernels::Luma(from.values<uint8_t>(), grey.values<uint8_t>());
  } else {
    // torchvision's weights add up to 0.9999, which would darken a grey of 16 bits by some levels.
    const float red = picture_type == DType::kFloat32 ? 0.2989F : 0.299F;
    kernels::Luma({red, 0.587F, 0.114F}, from.values<float>(), grey.values<float>());
  }
  for (int64_t c = 1; c < to.shape()[0]; ++c)
    std::copy_n(grey.data(), grey.bytes(), to.Row(c).data());
}

// One source's part in one pass. Each frame arrives in the same memory, is made grey, and is
// rendered into its targets while it is in the CPU's cache.
struct GreyRun {
  struct Frame final : FrameSink {
    explicit Frame(GreyRun& run) : run(run) {}
    absl::Status Consume() override { return run.Finish(targets); }

    GreyRun& run;
    std::vector<FrameTarget> targets;
  };

  absl::Status Finish(PixelSource::Targets targets) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    const WorkScope transforming(Work::kTransforming);
    WriteGrey(arrived, grey, format.shown_as);
    const kernels::Bands bands = {grey.data(), grey.Row(0).Row(0).bytes(), grey.Row(0).bytes()};
    for (const FrameTarget& target : targets) {
      renderers.try_emplace(target.recipe, format, *target.recipe)
          .first->second.Run(bands, target.buffer);
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

  Tensor arrived;
  Tensor grey;
  kernels::BandFormat format;  // Of `grey`.
  std::map<int64_t, Frame> frames;
  std::map<const PixelRecipe*, kernels::BandRenderer> renderers;
};

// The frames of one view in grey. Unlike a stage, it may have other channels than its input.
class GreySource final : public PixelSource {
 public:
  GreySource(const View& input, const PixelFormat& format)
      : PixelSource(std::vector{input}), format_(format), recipe_(input.recipe) {
    const bool is_weighed = input.source->format().channels == 3;
    if (format.has_fractions || (is_weighed && !format.is_plain())) recipe_.dtype = DType::kFloat32;
  }

  PixelFormat format() const override { return format_; }
  std::optional<int64_t> GroupOf(int64_t) const override { return std::nullopt; }

  absl::Status Decode(Targets targets, RenderPass& pass) const override {
    const View& input = inputs()[0];
    const auto run = std::make_shared<GreyRun>();
    pass.Hold(run);
    FF_ASSIGN_OR_RETURN(run->arrived, Memory(pass, 0, input.source->format().channels));
    FF_ASSIGN_OR_RETURN(run->grey, Memory(pass, 1, format_.channels));
    run->format = {.size = format_.size,
                   .channels = format_.channels,
                   .dtype = recipe_.dtype,
                   .shown_as = format_.dtype,
                   .is_finite = input.source->format().dtype != DType::kFloat32};
    for (const FrameTarget& target : targets)
      run->frames.try_emplace(target.frame, *run).first->second.targets.push_back(target);
    for (auto& [number, frame] : run->frames) {
      pass.Add(*input.source, {.frame = input.frames[number],
                               .recipe = &recipe_,
                               .buffer = {run->arrived.data(), run->arrived.Row(0).size()},
                               .sink = &frame,
                               .cache = input.cache ? input.cache.get() : frame.targets[0].cache,
                               .keeps_frame = frame.targets[0].keeps_frame});
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Tensor> Memory(RenderPass& pass, int number, int channels) const {
    const Shape shape = {channels, format_.size.height, format_.size.width};
    Tensor& memory = pass.SharedMemory(depth(), number, recipe_.dtype, shape);
    if (memory.size() == 0) {
      FF_ASSIGN_OR_RETURN(memory, Scratch(recipe_.dtype, shape));
    }
    return memory;
  }

  PixelFormat format_;
  PixelRecipe recipe_;  // The input's, for the type that the work is done in.
};

}  // namespace

absl::Status MakeGrey(Picture& picture, int channels) {
  if (picture.channels() != 1 && picture.channels() != 3) {
    return InvalidArgument("it needs a picture with 1 or 3 channels, not ",
                           Describe(picture.dtype(), picture.shape()));
  }
  if (picture.channels() == 1 && channels == 1) return absl::OkStatus();
  if (picture.layout() == Layout::kTHW) picture.SetLayout(Layout::kTHWC);
  PixelFormat format = picture.format();
  format.channels = channels;
  for (View& view : picture.internal_views()) {
    view.source = std::make_shared<GreySource>(view, format);
    view.recipe = PixelRecipe::Identity(format.size, format.dtype);
    std::iota(view.frames.begin(), view.frames.end(), 0);
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
