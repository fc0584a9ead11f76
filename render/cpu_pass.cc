#include "framefeed/render/cpu_pass.h"

#include <algorithm>

#include "framefeed/core/data/rect_checks.h"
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
          .packed = stage.work().channels_last && stage.channels() == 3};
}

PictureForm FormOf(const StagedView& stage) {
  return {.layout = stage.work().channels_last ? Layout::kTHWC : Layout::kTCHW,
          .channels = stage.channels(),
          .size = stage.frame_size()};
}

kernels::Planes PlanesOf(const StagedView& stage, const std::byte* pixels) {
  const auto [height, width] = stage.frame_size();
  const int64_t row = int64_t{width} * ElementSize(stage.dtype());
  if (stage.work().channels_last) return {{{pixels, row * stage.channels()}}};
  kernels::Planes planes;
  for (int c = 0; c < stage.channels(); ++c) planes[c] = {pixels + c * row * height, row};
  return planes;
}

// The recipe that makes only `wanted` of the same canvas, and pads the rest.
PixelRecipe Narrowed(PixelRecipe recipe, const Rect& wanted) {
  Rect& window = recipe.window;
  const Rect shown = {recipe.top, recipe.left, window.height, window.width};
  const Rect kept = Overlap(shown, wanted);
  const int cut_left = kept.left - shown.left;
  const int cut_right = shown.width - kept.width - cut_left;
  window = {window.top + kept.top - shown.top, window.left + (recipe.flip ? cut_right : cut_left),
            kept.height, kept.width};
  if (kept.height == 0) window = {};
  recipe.top = kept.top;
  recipe.left = kept.left;
  return recipe;
}

}  // namespace

void CpuPass::Add(const PixelSource& source, const FrameTarget& target) {
  const auto* const stage = dynamic_cast<const StagedView*>(&source);
  if (stage == nullptr) return sources_.Add(source, target);
  StagePlan& plan = plans_.try_emplace(stage, StagePlan{stage}).first->second;
  if (plan.stopover_of_frame.empty()) {
    if (std::ssize(plans_by_depth_) <= stage->depth()) plans_by_depth_.resize(stage->depth() + 1);
    plans_by_depth_[stage->depth()].push_back(&plan);
  }
  const auto [entry, is_new] =
      plan.stopover_of_frame.try_emplace(target.frame, std::ssize(stopovers_));
  if (is_new) stopovers_.push_back({&plan, target.frame});
  stopovers_[entry->second].onward.push_back(target);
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
    for (int64_t depth = std::ssize(plans_by_depth_) - 1; depth > 0; --depth) {
      for (StagePlan* plan : plans_by_depth_[depth]) PlanInputs(*plan);
    }
    for (SourceGroups::Group& group : std::move(sources_).Merge())
      FF_RETURN_IF_ERROR(RunSource(group));
    return absl::OkStatus();
  });
}

void CpuPass::PlanInputs(StagePlan& plan) {
  const StagedView& stage = *plan.stage;
  for (const View& input : stage.inputs()) plan.input_recipes.push_back(input.recipe);
  if (!stage.work().operations.empty()) {
    Rect wanted;
    for (const auto& [frame, number] : plan.stopover_of_frame) {
      for (const FrameTarget& target : stopovers_[number].onward) {
        if (target.recipe->window.height > 0)
          wanted = Union(wanted, kernels::PixelsRead(FormatOf(stage), *target.recipe));
      }
    }
    if (wanted.height == 0) wanted = {0, 0, 1, 1};
    plan.regions = RegionsFor(stage.work().operations, wanted, stage.frame_size());
    for (PixelRecipe& recipe : plan.input_recipes) recipe = Narrowed(recipe, plan.regions[0]);
  }
  for (const auto& [frame, number] : plan.stopover_of_frame) {
    const auto [input, source_frame] = stage.OriginOf(frame);
    Add(*stage.inputs()[input].source, {source_frame, &plan.input_recipes[input], {}, -1 - number});
  }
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
  const StagedView& stage = *stopover.plan->stage;
  const PictureForm form = FormOf(stage);
  FF_ASSIGN_OR_RETURN(stopover.pixels,
                      in_turn ? SharedMemory(stage.depth(), stage.dtype(), form.shape())
                              : Scratch(stage.dtype(), form.shape()));
  target.buffer = form.BufferOf(0, stopover.pixels.data(), stage.dtype());
  return absl::OkStatus();
}

absl::Status CpuPass::CarryOn(const FrameTarget& filled) {
  if (!FillsStopover(filled)) return absl::OkStatus();
  FF_RETURN_IF_ERROR(CheckInterrupt());
  const WorkScope transforming(Work::kTransforming);
  Stopover& stopover = stopovers_[StopoverOf(filled)];
  StagePlan& plan = *stopover.plan;
  FF_ASSIGN_OR_RETURN(const std::byte* const pixels, WorkOn(stopover));
  for (FrameTarget& target : stopover.onward) {
    FF_RETURN_IF_ERROR(Place(target, /*in_turn=*/true));
    kernels::Renderer& renderer =
        plan.renderers.try_emplace(target.recipe, FormatOf(*plan.stage), *target.recipe)
            .first->second;
    renderer.Run(PlanesOf(*plan.stage, pixels), target.buffer);
    FF_RETURN_IF_ERROR(CarryOn(target));
  }
  return absl::OkStatus();
}

absl::StatusOr<const std::byte*> CpuPass::WorkOn(const Stopover& stopover) {
  const StagedView& stage = *stopover.plan->stage;
  const StagedView::Work& work = stage.work();
  if (work.edit) FF_RETURN_IF_ERROR(work.edit(stopover.pixels, stopover.frame));
  if (work.operations.empty()) return stopover.pixels.data();
  // Spare frames are filed under negative depths.
  FF_ASSIGN_OR_RETURN(const Tensor spare,
                      SharedMemory(-stage.depth(), DType::kUint8, stopover.pixels.shape()));
  const auto planes_of = [&](const Tensor& frame) {
    return kernels::LevelPlanes{frame.values<uint8_t>().data(), stage.frame_size(),
                                stage.channels()};
  };
  const kernels::LevelPlanes result = WorkFrame::Run(work.operations, stopover.plan->regions,
                                                     planes_of(stopover.pixels), planes_of(spare));
  return reinterpret_cast<const std::byte*>(result.data);
}

absl::StatusOr<Tensor> CpuPass::SharedMemory(int depth, DType dtype, const Shape& shape) {
  Tensor& memory = shared_memory_[{depth, dtype, shape}];
  if (memory.size() == 0) {
    FF_ASSIGN_OR_RETURN(memory, Scratch(dtype, shape));
  }
  return memory;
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
