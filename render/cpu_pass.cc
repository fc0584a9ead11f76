#include "framefeed/render/cpu_pass.h"

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {

namespace {

bool FillsStopover(const FrameTarget& target) { return target.position < 0; }

int64_t StopoverOf(const FrameTarget& target) { return -1 - target.position; }

kernels::ImageFormat FormatOf(const StagedView& stage) {
  const bool levels = stage.dtype() == DType::kUint8;
  return {.size = stage.frame_size(),
          .type = levels ? kernels::SampleType::kUint8 : kernels::SampleType::kFloat32,
          .channels = stage.channels(),
          .packed = stage.channels_last() && stage.channels() == 3};
}

kernels::Planes PlanesOf(const StagedView& stage, const Tensor& pixels) {
  const int height = stage.frame_size().height;
  if (stage.channels_last()) return {{{pixels.data(), pixels.bytes() / height}}};
  const int64_t plane = pixels.bytes() / stage.channels();
  kernels::Planes planes;
  for (int c = 0; c < stage.channels(); ++c)
    planes[c] = {pixels.data() + c * plane, plane / height};
  return planes;
}

}  // namespace

void CpuPass::Add(const PixelSource& source, const FrameTarget& target) {
  const auto* const stage = dynamic_cast<const StagedView*>(&source);
  if (stage == nullptr) return sources_.Add(source, target);
  const auto [entry, is_new] =
      stopover_numbers_.try_emplace({stage, target.frame}, std::ssize(stopovers_));
  const int64_t number = entry->second;
  if (is_new) {
    stopovers_.push_back({stage, target.frame});
    const View& input = stage->input();
    Add(*input.source, {input.frames[target.frame], &input.recipe, {}, -1 - number});
  }
  stopovers_[number].onward.push_back(target);
}

void CpuPass::Add(const Picture& picture, std::byte* output) {
  const PictureForm form = picture.form();
  for (FrameTarget& target : picture.Targets()) {
    target.buffer = form.BufferOf(target.position, output, picture.dtype());
    Add(*picture.internal_views()[target.position / form.frames_per_view].source, target);
  }
}

absl::Status CpuPass::Run() {
  return Guarded([&]() -> absl::Status {
    const WorkScope decoding(Work::kDecoding);
    for (SourceGroups::Group& group : std::move(sources_).Merge())
      FF_RETURN_IF_ERROR(RunSource(group));
    return absl::OkStatus();
  });
}

absl::Status CpuPass::RunSource(SourceGroups::Group& group) {
  const auto* const native = dynamic_cast<const NativeSource*>(group.source);
  for (FrameTarget& target : group.targets)
    FF_RETURN_IF_ERROR(Place(target, /*in_turn=*/native != nullptr));
  if (native != nullptr)
    return native->RenderEach(group.targets,
                              [this](const FrameTarget& filled) { return CarryOn(filled); });

  // Other sources know nothing of stopovers, and fill all their targets at once.
  std::vector<FrameTarget> plain = group.targets;
  for (FrameTarget& target : plain) {
    if (FillsStopover(target)) target.position = stopovers_[StopoverOf(target)].frame;
  }
  FF_RETURN_IF_ERROR(group.source->Render(plain));
  for (const FrameTarget& filled : group.targets) FF_RETURN_IF_ERROR(CarryOn(filled));
  return absl::OkStatus();
}

absl::Status CpuPass::Place(FrameTarget& target, bool in_turn) {
  if (!FillsStopover(target)) return absl::OkStatus();
  Stopover& stopover = stopovers_[StopoverOf(target)];
  const StagedView& stage = *stopover.stage;
  const PictureForm form = {.layout = stage.channels_last() ? Layout::kTHWC : Layout::kTCHW,
                            .channels = stage.channels(),
                            .size = stage.frame_size()};
  Tensor& memory = in_turn ? shared_memory_[&stage] : stopover.pixels;
  if (memory.size() == 0) {
    FF_ASSIGN_OR_RETURN(memory, Scratch(stage.dtype(), form.shape()));
  }
  if (in_turn) stopover.pixels = memory;
  target.buffer = form.BufferOf(0, memory.data(), stage.dtype());
  return absl::OkStatus();
}

absl::Status CpuPass::CarryOn(const FrameTarget& filled) {
  if (!FillsStopover(filled)) return absl::OkStatus();
  FF_RETURN_IF_ERROR(CheckInterrupt());
  const WorkScope transforming(Work::kTransforming);
  Stopover& stopover = stopovers_[StopoverOf(filled)];
  const StagedView& stage = *stopover.stage;
  if (stage.edit()) FF_RETURN_IF_ERROR(stage.edit()(stopover.pixels, stopover.frame));
  for (FrameTarget& target : stopover.onward) {
    FF_RETURN_IF_ERROR(Place(target, /*in_turn=*/true));
    kernels::Renderer& renderer =
        renderers_.try_emplace({&stage, target.recipe}, FormatOf(stage), *target.recipe)
            .first->second;
    renderer.Run(PlanesOf(stage, stopover.pixels), target.buffer);
    FF_RETURN_IF_ERROR(CarryOn(target));
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> RenderOnCpu(const Picture& picture, const BufferPool* pool) try {
  FF_ASSIGN_OR_RETURN(Tensor pixels, Tensor::Allocate(picture.dtype(), picture.shape(), pool));
  CpuPass pass;
  pass.Add(picture, pixels.data());
  FF_RETURN_IF_ERROR(pass.Run());
  return pixels;
} catch (...) {
  return StatusOfException();
}

}  // namespace framefeed::internal
