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

// Of the frame that the CPU renders for a target.
GpuFormat RenderedFormat(const FrameTarget& target, int channels) {
  const bool levels = target.recipe->dtype == DType::kUint8;
  return {{.size = target.recipe->canvas,
           .type = levels ? kernels::SampleType::kUint8 : kernels::SampleType::kFloat32,
           .channels = channels,
           .packed = target.buffer.channel_stride == 1 && channels == 3}};
}

}  // namespace

GpuStaging::GpuStaging(Gpu& gpu, int64_t count, bool defers_jpegs, std::shared_ptr<void> stream)
    : gpu_(gpu), defers_jpegs_(defers_jpegs), stream_(std::move(stream)), jobs_(count) {}

// A failure here is the device's, and shows in its next call.
GpuStaging::~GpuStaging() {
  (ready_ ? gpu_.driver().Await(ready_.get()) : gpu_.driver().Finish(stream_.get())).IgnoreError();
}

absl::StatusOr<std::shared_ptr<GpuStaging>> GpuStaging::Begin(Gpu& gpu, int64_t count,
                                                              bool defers_jpegs) {
  FF_ASSIGN_OR_RETURN(auto stream, gpu.BorrowStream());
  return std::shared_ptr<GpuStaging>(new GpuStaging(gpu, count, defers_jpegs, std::move(stream)));
}

absl::Status GpuStaging::Seal() {
  FF_ASSIGN_OR_RETURN(ready_, gpu_.driver().Record(stream_.get()));
  stream_.reset();
  return absl::OkStatus();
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

absl::Status GpuStaging::AddPlanes(const GpuFormat& format, const Planes& planes, Targets targets) {
  FF_ASSIGN_OR_RETURN(const Planes copy, HoldPlanes(format));
  int64_t bytes = 0;
  for (int p = 0; p < format.plane_count(); ++p)
    bytes += int64_t{format.RowBytesOf(p)} * format.RowsOf(p);
  FF_ASSIGN_OR_RETURN(std::byte * pinned, Hold(gpu_.pinned_memory(), bytes));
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
  for (const FrameTarget& target : targets)
    FF_RETURN_IF_ERROR(AddJob(format, copy, *target.recipe, target.position));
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
  FF_ASSIGN_OR_RETURN(std::byte* const pinned, Hold(gpu_.pinned_memory(), rows * row_bytes));
  FF_ASSIGN_OR_RETURN(std::byte* const uploaded, Hold(gpu_.device_memory(), rows * pitch));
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
