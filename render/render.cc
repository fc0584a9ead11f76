#include "framefeed/render/render.h"

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "framefeed/core/data/render_pass.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/kernels/gpu/device_tensor.h"

namespace framefeed::internal {

namespace {

// Collects the targets for a GPU. Their positions number the staging's jobs.
class GpuPass {
 public:
  int64_t size() const { return std::ssize(sources_); }

  void Add(const Picture& picture) {
    const bool folds = std::ranges::all_of(picture.internal_views(), [](const View& view) {
      return view.source->inputs().empty() && kernels::GpuCanRender(view.recipe);
    });
    const PictureForm form = picture.form();
    const FrameBuffer layout = form.BufferOf(0, nullptr, picture.dtype());
    for (const View& view : picture.internal_views()) {
      for (const int64_t frame : view.frames) {
        const FrameTarget target = {.frame = frame,
                                    .recipe = &view.recipe,
                                    .buffer = layout,
                                    .position = size(),
                                    .cache = view.cache.get()};
        sources_.push_back(view.source.get());
        folds ? folded_.Add(*view.source, target) : for_cpu_[form.channels].push_back(target);
      }
    }
  }

  absl::Status Run(GpuStaging& staging) {
    for (const auto& [source, targets] : std::move(folded_).Merge()) {
      FF_ASSIGN_OR_RETURN(const bool staged, source->DecodeToGpu(targets, staging));
      if (!staged)
        std::ranges::copy(targets, std::back_inserter(for_cpu_[source->format().channels]));
    }
    const auto render = [&](GpuStaging::Targets placed) {
      RenderPass pass;
      for (const FrameTarget& target : placed) pass.Add(*sources_[target.position], target);
      return pass.Run();
    };
    for (const auto& [channels, targets] : for_cpu_)
      FF_RETURN_IF_ERROR(staging.AddRendered(targets, Work::kFramesNotFolded, render, channels));
    return staging.Seal();
  }

 private:
  std::vector<const PixelSource*> sources_;  // By position.
  SourceGroups folded_;
  std::map<int, std::vector<FrameTarget>> for_cpu_;  // By the number of channels.
};

absl::Status StageOnGpu(std::span<const RenderJob> jobs, const GpuChoice& choice) {
  GpuPass pass;
  for (const RenderJob& job : jobs) {
    if (job.staged == nullptr) continue;
    FF_RETURN_IF_ERROR(CheckedBytes(job.picture->dtype(), job.picture->shape()).status());
    job.staged->first_job = pass.size();
    pass.Add(*job.picture);
  }
  const WorkScope decoding(Work::kDecoding);
  const RelaxedCapture relaxed(choice.gpu->driver());
  FF_ASSIGN_OR_RETURN(const std::shared_ptr<GpuStaging> staging,
                      GpuStaging::Begin(choice, pass.size()));
  FF_RETURN_IF_ERROR(pass.Run(*staging));
  for (const RenderJob& job : jobs) {
    if (job.staged != nullptr) job.staged->staging = staging;
  }
  return absl::OkStatus();
}

void AddFrameGroups(const View& view, std::set<FrameGroup>& groups) {
  for (const View& input : view.source->inputs()) AddFrameGroups(input, groups);
  std::set<int64_t> numbers;
  for (const int64_t frame : view.frames) {
    if (const std::optional<int64_t> number = view.source->GroupOf(frame)) numbers.insert(*number);
  }
  const std::string identity = view.source->identity();
  for (const int64_t number : numbers) groups.emplace(identity, number);
}

}  // namespace

bool CanBeStaged(const Picture& picture) {
  return (picture.channels() == 1 || picture.channels() == 3) &&
         (picture.dtype() == DType::kUint8 || picture.dtype() == DType::kFloat32);
}

absl::Status Render(std::span<const RenderJob> jobs, const GpuChoice& gpu) {
  RenderPass pass;
  bool any_for_gpu = false;
  for (const RenderJob& job : jobs) {
    if (job.staged == nullptr) pass.Add(*job.picture, job.output);
    any_for_gpu = any_for_gpu || job.staged != nullptr;
  }
  if (any_for_gpu) FF_RETURN_IF_ERROR(Guarded([&] { return StageOnGpu(jobs, gpu); }));
  return pass.Run();
}

absl::StatusOr<Tensor> Render(const Picture& picture, Device device, DType float_type,
                              const BufferPool* pool) {
  FF_ASSIGN_OR_RETURN(Gpu* const gpu, Gpu::Of(device));
  if (gpu == nullptr || !CanBeStaged(picture)) {
    Picture typed = picture;
    SetFloatType(typed, float_type);
    FF_ASSIGN_OR_RETURN(const Tensor pixels, typed.Render(pool));
    return ToDevice(pixels, device);
  }
  for (bool defers_jpegs = true;; defers_jpegs = false) {
    GpuStack stack = {{StagedPicture()},
                      picture.form(),
                      picture.dtype() == DType::kUint8 ? DType::kUint8 : float_type};
    const RenderJob job = {.picture = &picture, .staged = stack.rows.data()};
    FF_RETURN_IF_ERROR(Render({&job, 1}, {gpu, defers_jpegs}));
    const absl::StatusOr<std::vector<Tensor>> outputs = RenderStaged(*gpu, {&stack, 1});
    if (outputs.ok()) return outputs->front().Row(0);
    if (!defers_jpegs || !absl::IsDataLoss(outputs.status())) return outputs.status();
  }
}

void SetFloatType(Picture& picture, DType float_type) {
  if (picture.dtype() != DType::kFloat32 || !IsHalf(float_type)) return;
  for (View& view : picture.internal_views()) view.recipe.dtype = float_type;
}

std::set<FrameGroup> FrameGroupsOf(const Picture& picture) {
  std::set<FrameGroup> groups;
  for (const View& view : picture.internal_views()) AddFrameGroups(view, groups);
  return groups;
}

}  // namespace framefeed::internal
