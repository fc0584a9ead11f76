#include "framefeed/kernels/gpu/gpu_staging.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace framefeed::internal {

namespace {

using kernels::GpuFormat;
using kernels::Planes;

int64_t RoundUp(int64_t count, int64_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}
int64_t PitchFor(int64_t row_bytes) { return RoundUp(row_bytes, 256); }

}  // namespace

GpuStaging::GpuStaging(const Picture& picture, Gpu& gpu, bool defers_jpegs,
                       std::shared_ptr<void> stream)
    : gpu_(gpu),
      defers_jpegs_(defers_jpegs),
      form_(picture.form()),
      dtype_(picture.dtype()),
      stream_(std::move(stream)),
      jobs_(form_.views * form_.frames_per_view) {}

// A failure here is the device's, and shows in its next call.
GpuStaging::~GpuStaging() {
  (ready_ ? gpu_.driver().Await(ready_.get()) : gpu_.driver().Finish(stream_.get())).IgnoreError();
}

absl::StatusOr<std::unique_ptr<GpuStaging>> GpuStaging::Of(const Picture& picture, Gpu& gpu,
                                                           bool defers_jpegs) {
  const WorkScope decoding(Work::kDecoding);
  const RelaxedCapture relaxed(gpu.driver());
  FF_RETURN_IF_ERROR(CheckedBytes(picture.dtype(), picture.shape()).status());
  FF_ASSIGN_OR_RETURN(auto stream, gpu.BorrowStream());
  std::unique_ptr<GpuStaging> staging(
      new GpuStaging(picture, gpu, defers_jpegs, std::move(stream)));
  const std::vector<FrameTarget> targets = picture.Targets();
  bool staged = targets.empty();
  if (!staged && std::ranges::all_of(targets, [](const FrameTarget& target) {
        return kernels::GpuCanRender(*target.recipe);
      })) {
    FF_ASSIGN_OR_RETURN(staged, picture.source().Stage(targets, *staging));
  }
  if (!staged) {
    FF_RETURN_IF_ERROR(staging->AddRendered(targets, Work::kFramesNotFolded, [&](Targets placed) {
      return picture.source().Render(placed);
    }));
  }
  FF_ASSIGN_OR_RETURN(staging->ready_, gpu.driver().Record(staging->stream_.get()));
  staging->stream_.reset();
  return staging;
}

absl::Status GpuStaging::AddDecoded(const GpuFormat& format, const Planes& planes, Stream stream,
                                    Targets targets) {
  Driver& driver = gpu_.driver();
  FF_ASSIGN_OR_RETURN(const Planes copy, HoldPlanes(format));
  for (int p = 0; p < format.plane_count(); ++p) {
    FF_RETURN_IF_ERROR(
        driver.Copy({const_cast<std::byte*>(copy[p].data), copy[p].stride, planes[p].data,
                     planes[p].stride, format.RowBytesOf(p), format.RowsOf(p)},
                    stream));
  }
  FF_ASSIGN_OR_RETURN(const auto copied, driver.Record(stream));
  FF_RETURN_IF_ERROR(driver.AwaitOn(stream_.get(), copied.get()));
  for (const FrameTarget& target : targets)
    FF_RETURN_IF_ERROR(AddJob(format, copy, *target.recipe, target.position));
  CountWork(Work::kFramesDecodedOnGpu, std::ssize(targets));
  return absl::OkStatus();
}

absl::Status GpuStaging::AddJpeg(Tensor file, const kernels::ImageFormat& format, Targets targets) {
  FF_ASSIGN_OR_RETURN(const Planes planes, HoldPlanes({format}));
  held_.push_back(file.owner());
  jpegs_.push_back({{file.values<char>().data(), file.values<char>().size()}, planes});
  for (const FrameTarget& target : targets)
    FF_RETURN_IF_ERROR(AddJob({format}, planes, *target.recipe, target.position));
  return absl::OkStatus();
}

// The kernel still places these frames, as only it knows the batch's memory, padding and type.
absl::Status GpuStaging::AddRendered(Targets targets, Work work,
                                     const std::function<absl::Status(Targets)>& render) {
  const bool floats = dtype_ != DType::kUint8;
  const GpuFormat format = {
      {.size = form_.size,
       .type = floats ? kernels::SampleType::kFloat32 : kernels::SampleType::kUint8,
       .channels = form_.channels,
       .packed = form_.layout == Layout::kTHWC && form_.channels == 3}};
  const int64_t row_bytes = format.RowBytesOf(0);
  const int64_t pitch = PitchFor(row_bytes);
  const int64_t height = form_.size.height;
  const int64_t rows = height * format.plane_count();
  FF_ASSIGN_OR_RETURN(std::byte* const pinned,
                      Hold(gpu_.pinned_memory(), std::ssize(targets) * rows * row_bytes));
  std::vector<FrameTarget> placed(targets.begin(), targets.end());
  for (int64_t i = 0; i < std::ssize(placed); ++i) {
    placed[i].buffer = {pinned + i * rows * row_bytes,
                        format.plane_count() == 1 ? 1 : height * form_.size.width};
  }
  FF_RETURN_IF_ERROR(render(placed));

  FF_ASSIGN_OR_RETURN(std::byte* const uploaded,
                      Hold(gpu_.device_memory(), std::ssize(targets) * rows * pitch));
  FF_RETURN_IF_ERROR(gpu_.driver().Copy(
      {uploaded, pitch, pinned, row_bytes, row_bytes, std::ssize(targets) * rows}, stream_.get()));
  for (int64_t i = 0; i < std::ssize(targets); ++i) {
    Planes planes;
    for (int p = 0; p < format.plane_count(); ++p)
      planes[p] = {uploaded + (i * rows + p * height) * pitch, pitch};
    FF_RETURN_IF_ERROR(
        AddJob(format, planes, PixelRecipe::Identity(form_.size, dtype_), targets[i].position));
  }
  CountWork(work, std::ssize(targets));
  return absl::OkStatus();
}

absl::StatusOr<std::byte*> GpuStaging::Hold(GpuPool& pool, int64_t bytes) {
  FF_ASSIGN_OR_RETURN(auto memory, pool.Acquire(bytes));
  return static_cast<std::byte*>(held_.emplace_back(std::move(memory)).get());
}

// With room for whole blocks, which a JPEG decoder may write.
absl::StatusOr<Planes> GpuStaging::HoldPlanes(const GpuFormat& format) {
  int64_t starts[4] = {};
  for (int p = 0; p < format.plane_count(); ++p)
    starts[p + 1] = starts[p] + PitchFor(format.RowBytesOf(p)) * RoundUp(format.RowsOf(p), 16);
  FF_ASSIGN_OR_RETURN(const std::byte* const memory,
                      Hold(gpu_.device_memory(), starts[format.plane_count()]));
  Planes planes;
  for (int p = 0; p < format.plane_count(); ++p)
    planes[p] = {memory + starts[p], PitchFor(format.RowBytesOf(p))};
  return planes;
}

absl::Status GpuStaging::AddJob(const GpuFormat& format, const Planes& planes,
                                const PixelRecipe& recipe, int64_t position) {
  auto plan = std::ranges::find_if(
      plans_, [&](const Plan& known) { return known.recipe == recipe && known.format == format; });
  if (plan == plans_.end()) {
    const WorkScope transforming(Work::kTransforming);
    kernels::JobPlan made(format, recipe);
    const int64_t bytes = std::ssize(made.tables());
    FF_ASSIGN_OR_RETURN(std::byte* const pinned, Hold(gpu_.pinned_memory(), bytes));
    FF_ASSIGN_OR_RETURN(std::byte* const tables, Hold(gpu_.device_memory(), bytes));
    std::ranges::copy(made.tables(), pinned);
    if (bytes > 0)
      FF_RETURN_IF_ERROR(gpu_.driver().Copy(RowCopy::Flat(tables, pinned, bytes), stream_.get()));
    plan = plans_.insert(plans_.end(), {format, recipe, std::move(made), tables});
  }
  jobs_[position] = {plan->plan.JobFor(planes, plan->tables), format.image.orientation.transpose};
  return absl::OkStatus();
}

}  // namespace framefeed::internal
