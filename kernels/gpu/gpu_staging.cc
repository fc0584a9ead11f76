#include "framefeed/kernels/gpu/gpu_staging.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "framefeed/kernels/gpu/gpu_launch.h"

namespace framefeed::internal {

namespace {

using kernels::GpuFormat;
using kernels::Planes;

// Sixteen frames of 720p take one launch.
constexpr int64_t kMostBytesOfLargeFrames = 32 << 20;

int64_t RoundUp(int64_t count, int64_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}
int64_t PitchFor(int64_t row_bytes) { return RoundUp(row_bytes, 256); }

int64_t BytesOf(const GpuFormat& format) {
  int64_t bytes = 0;
  for (int p = 0; p < format.plane_count(); ++p)
    bytes += int64_t{format.RowBytesOf(p)} * format.RowsOf(p);
  return bytes;
}

// Of a recipe's result, in a type that loses nothing.
GpuFormat ResultFormat(const PixelRecipe& recipe, int channels, bool packed = false) {
  const bool levels = recipe.dtype == DType::kUint8;
  return {{.size = recipe.canvas,
           .type = levels ? kernels::SampleType::kUint8 : kernels::SampleType::kFloat32,
           .channels = channels,
           .packed = packed}};
}

// Of the frame that the CPU renders for a target.
GpuFormat RenderedFormat(const FrameTarget& target, int channels) {
  return ResultFormat(*target.recipe, channels, target.buffer.channel_stride == 1 && channels == 3);
}

}  // namespace

GpuStaging::GpuStaging(const GpuChoice& choice, int64_t count, std::shared_ptr<void> stream)
    : gpu_(*choice.gpu), choice_(choice), stream_(std::move(stream)), jobs_(count) {}

// A failure here is the device's, and shows in its next call.
GpuStaging::~GpuStaging() {
  (ready_ ? gpu_.driver().Await(ready_.get()) : gpu_.driver().Finish(stream_.get())).IgnoreError();
}

absl::StatusOr<std::shared_ptr<GpuStaging>> GpuStaging::Begin(const GpuChoice& choice,
                                                              int64_t count) {
  FF_ASSIGN_OR_RETURN(auto stream, choice.gpu->BorrowStream());
  return std::shared_ptr<GpuStaging>(new GpuStaging(choice, count, std::move(stream)));
}

absl::Status GpuStaging::Seal() {
  if (choice_.for_batch) FF_RETURN_IF_ERROR(RenderLargeFrames());
  FF_ASSIGN_OR_RETURN(ready_, gpu_.driver().Record(stream_.get()));
  stream_.reset();
  return absl::OkStatus();
}

absl::Status GpuStaging::AddDecoded(const GpuFormat& format, const Planes& planes, Stream stream,
                                    Targets targets) {
  Driver& driver = gpu_.driver();
  FF_ASSIGN_OR_RETURN(const Planes copy, HoldPlanes(format, HolderFor(format, targets)));
  for (int p = 0; p < format.plane_count(); ++p) {
    FF_RETURN_IF_ERROR(
        driver.Copy({const_cast<std::byte*>(copy[p].data), copy[p].stride, planes[p].data,
                     planes[p].stride, format.RowBytesOf(p), format.RowsOf(p)},
                    stream));
  }
  FF_ASSIGN_OR_RETURN(const auto copied, driver.Record(stream));
  FF_RETURN_IF_ERROR(driver.AwaitOn(stream_.get(), copied.get()));
  CountWork(Work::kFramesDecodedOnGpu, std::ssize(targets));
  return AddFrameJobs(format, copy, targets);
}

absl::Status GpuStaging::AddPlanes(const GpuFormat& format, const Planes& planes, Targets targets) {
  Buffers& holder = HolderFor(format, targets);
  FF_ASSIGN_OR_RETURN(const Planes copy, HoldPlanes(format, holder));
  FF_ASSIGN_OR_RETURN(std::byte * pinned, Hold(gpu_.pinned_memory(), BytesOf(format), holder));
  for (int p = 0; p < format.plane_count(); ++p) {
    const int64_t row_bytes = format.RowBytesOf(p);
    const RowCopy upload = {const_cast<std::byte*>(copy[p].data),
                            copy[p].stride,
                            pinned,
                            row_bytes,
                            row_bytes,
                            format.RowsOf(p)};
    for (int y = 0; y < format.RowsOf(p); ++y)
      pinned = std::copy_n(planes[p].Row<std::byte>(y), row_bytes, pinned);
    FF_RETURN_IF_ERROR(gpu_.driver().Copy(upload, stream_.get()));
  }
  return AddFrameJobs(format, copy, targets);
}

GpuStaging::Buffers& GpuStaging::HolderFor(const GpuFormat& format, Targets targets) {
  int64_t result_bytes = 0;
  for (const FrameTarget& target : targets)
    result_bytes += BytesOf(ResultFormat(*target.recipe, format.image.channels));
  if (result_bytes >= BytesOf(format)) return held_;
  large_.bytes += BytesOf(format);
  for (const FrameTarget& target : targets) large_.recipes[target.position] = target.recipe;
  return large_.buffers;
}

absl::Status GpuStaging::AddFrameJobs(const GpuFormat& format, const Planes& planes,
                                      Targets targets) {
  for (const FrameTarget& target : targets)
    FF_RETURN_IF_ERROR(AddJob(format, planes, *target.recipe, target.position));
  return large_.bytes < kMostBytesOfLargeFrames ? absl::OkStatus() : RenderLargeFrames();
}

absl::Status GpuStaging::RenderLargeFrames() {
  if (large_.recipes.empty()) return absl::OkStatus();
  const WorkScope transforming(Work::kTransforming);
  std::vector<kernels::FrameJob> launch;
  for (const auto& [position, recipe] : large_.recipes) {
    kernels::FrameJob& job = launch.emplace_back(jobs_[position].job);
    const GpuFormat format = ResultFormat(*recipe, job.channels);
    // The kernel reads only rows that start at multiples of 16 bytes.
    const Size padded = {recipe->canvas.height,
                         static_cast<int>(RoundUp(recipe->canvas.width, 16))};
    const int64_t pitch = int64_t{padded.width} * format.sample_bytes();
    const int64_t plane_bytes = pitch * padded.height;
    FF_ASSIGN_OR_RETURN(std::byte* const result,
                        Hold(gpu_.device_memory(), job.channels * plane_bytes, held_));
    const DType dtype = recipe->dtype == DType::kUint8 ? DType::kUint8 : DType::kFloat32;
    kernels::JobPlan::SetOutput(job, jobs_[position].transposed, padded,
                                {result, int64_t{padded.height} * padded.width}, dtype);
    Planes planes;
    for (int p = 0; p < job.channels; ++p) planes[p] = {result + p * plane_bytes, pitch};
    FF_RETURN_IF_ERROR(
        AddJob(format, planes, PixelRecipe::Identity(recipe->canvas, recipe->dtype), position));
  }
  FF_RETURN_IF_ERROR(LaunchAndWait(gpu_, launch, stream_.get()));
  large_ = {};
  return absl::OkStatus();
}

absl::Status GpuStaging::AddJpeg(Tensor file, const kernels::ImageFormat& format, Targets targets) {
  FF_ASSIGN_OR_RETURN(const Planes planes, HoldPlanes({format}, held_));
  held_.push_back(file.owner());
  jpegs_.push_back({{file.values<char>().data(), file.values<char>().size()}, planes});
  for (const FrameTarget& target : targets)
    FF_RETURN_IF_ERROR(AddJob({format}, planes, *target.recipe, target.position));
  return absl::OkStatus();
}

// The kernel still places these frames, as only it knows the batch's memory, padding and type.
absl::Status GpuStaging::AddRendered(Targets targets, Work work,
                                     const std::function<absl::Status(Targets)>& render,
                                     int channels) {
  // Neighbouring targets of one format share their memory and its upload.
  std::vector<FrameTarget> placed(targets.begin(), targets.end());
  std::vector<RowCopy> uploads;
  for (size_t first = 0, end = 0; first < targets.size(); first = end) {
    const GpuFormat format = RenderedFormat(targets[first], channels);
    while (end < targets.size() && RenderedFormat(targets[end], channels) == format) ++end;
    FF_ASSIGN_OR_RETURN(uploads.emplace_back(),
                        PlaceRendered(format, std::span(placed).subspan(first, end - first)));
  }
  FF_RETURN_IF_ERROR(render(placed));
  for (const RowCopy& upload : uploads)
    FF_RETURN_IF_ERROR(gpu_.driver().Copy(upload, stream_.get()));
  CountWork(work, std::ssize(targets));
  return absl::OkStatus();
}

absl::StatusOr<RowCopy> GpuStaging::PlaceRendered(const GpuFormat& format,
                                                  std::span<FrameTarget> targets) {
  const Size size = format.image.size;
  const int64_t row_bytes = format.RowBytesOf(0);
  const int64_t pitch = PitchFor(row_bytes);
  const int64_t rows_per_frame = int64_t{size.height} * format.plane_count();
  const int64_t rows = std::ssize(targets) * rows_per_frame;
  FF_ASSIGN_OR_RETURN(std::byte* const pinned, Hold(gpu_.pinned_memory(), rows * row_bytes, held_));
  FF_ASSIGN_OR_RETURN(std::byte* const uploaded, Hold(gpu_.device_memory(), rows * pitch, held_));
  for (int64_t first_row = 0; FrameTarget& target : targets) {
    target.buffer = {pinned + first_row * row_bytes,
                     format.plane_count() == 1 ? 1 : int64_t{size.height} * size.width};
    Planes planes;
    for (int64_t p = 0; p < format.plane_count(); ++p)
      planes[p] = {uploaded + (first_row + p * size.height) * pitch, pitch};
    FF_RETURN_IF_ERROR(
        AddJob(format, planes, PixelRecipe::Identity(size, target.recipe->dtype), target.position));
    first_row += rows_per_frame;
  }
  return RowCopy{uploaded, pitch, pinned, row_bytes, row_bytes, rows};
}

absl::StatusOr<std::byte*> GpuStaging::Hold(GpuPool& pool, int64_t bytes, Buffers& holder) {
  FF_ASSIGN_OR_RETURN(auto memory, pool.Acquire(bytes));
  return static_cast<std::byte*>(holder.emplace_back(std::move(memory)).get());
}

// With room for whole blocks, which a JPEG decoder may write.
absl::StatusOr<Planes> GpuStaging::HoldPlanes(const GpuFormat& format, Buffers& holder) {
  int64_t starts[4] = {};
  for (int p = 0; p < format.plane_count(); ++p)
    starts[p + 1] = starts[p] + PitchFor(format.RowBytesOf(p)) * RoundUp(format.RowsOf(p), 16);
  FF_ASSIGN_OR_RETURN(const std::byte* const memory,
                      Hold(gpu_.device_memory(), starts[format.plane_count()], holder));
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
    FF_ASSIGN_OR_RETURN(std::byte* const pinned, Hold(gpu_.pinned_memory(), bytes, held_));
    FF_ASSIGN_OR_RETURN(std::byte* const tables, Hold(gpu_.device_memory(), bytes, held_));
    std::ranges::copy(made.tables(), pinned);
    if (bytes > 0)
      FF_RETURN_IF_ERROR(gpu_.driver().Copy(RowCopy::Flat(tables, pinned, bytes), stream_.get()));
    plan = plans_.insert(plans_.end(), {format, recipe, std::move(made), tables});
  }
  jobs_[position] = {plan->plan.JobFor(planes, plan->tables), format.image.orientation.transpose};
  return absl::OkStatus();
}

}  // namespace framefeed::internal
