#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "framefeed/core/data/picture.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/kernels/gpu/gpu.h"
#include "framefeed/kernels/gpu/job_plan.h"

namespace framefeed::internal {

// One render step's frames on their way to a GPU, with the jobs that will render them. Copies are
// only queued, so decoding goes on meanwhile. Not thread-safe.
class GpuStaging {
 public:
  using Targets = std::span<const FrameTarget>;

  struct Job {
    kernels::FrameJob job;
    bool transposed;
  };

  // For targets with positions from 0 to below `count`. With `defers_jpegs`, JPEGs are not decoded
  // until RenderStaged.
  static absl::StatusOr<std::shared_ptr<GpuStaging>> Begin(Gpu& gpu, int64_t count,
                                                           bool defers_jpegs);
  // Waits for the copies, whose memory it holds.
  ~GpuStaging();

  // For PixelSource::DecodeToGpu, which passes each target to one of the Add functions.
  Gpu& gpu() const { return gpu_; }
  bool defers_jpegs() const { return defers_jpegs_; }
  // A frame on the device. It is copied by `stream`, whose later work may overwrite it.
  absl::Status AddDecoded(const kernels::GpuFormat& format, const kernels::Planes& planes,
                          Stream stream, Targets targets);
  // A frame in the CPU's memory, which may be used again at once.
  absl::Status AddPlanes(const kernels::GpuFormat& format, const kernels::Planes& planes,
                         Targets targets);
  // `format` describes the planes that it decodes to.
  absl::Status AddJpeg(Tensor file, const kernels::ImageFormat& format, Targets targets);
  // Has the CPU render the targets, uploads them, and counts them as `work`. Their buffers say only
  // whether channels are interleaved.
  absl::Status AddRendered(Targets targets, Work work,
                           const std::function<absl::Status(Targets)>& render, int channels = 3);
  // Call it when every target has been added.
  absl::Status Seal();

  const std::vector<Job>& jobs() const { return jobs_; }  // By position.
  const std::vector<JpegJob>& jpegs() const { return jpegs_; }
  // The event after which the jobs' inputs are on the device.
  void* ready() const { return ready_.get(); }

 private:
  struct Plan {
    kernels::GpuFormat format;
    PixelRecipe recipe;
    kernels::JobPlan plan;
    const std::byte* tables;
  };

  GpuStaging(Gpu& gpu, int64_t count, bool defers_jpegs, std::shared_ptr<void> stream);

  absl::StatusOr<std::byte*> Hold(GpuPool& pool, int64_t bytes);
  absl::StatusOr<kernels::Planes> HoldPlanes(const kernels::GpuFormat& format);
  // Gives the targets pinned buffers and jobs. The copy that it returns must follow their
  // rendering.
  absl::StatusOr<RowCopy> PlaceRendered(const kernels::GpuFormat& format,
                                        std::span<FrameTarget> targets);
  absl::Status AddJob(const kernels::GpuFormat& format, const kernels::Planes& planes,
                      const PixelRecipe& recipe, int64_t position);

  Gpu& gpu_;
  bool defers_jpegs_;
  std::shared_ptr<void> stream_;  // Only while frames are added.
  std::shared_ptr<void> ready_;
  std::vector<std::shared_ptr<void>> held_;
  std::vector<Plan> plans_;
  std::vector<Job> jobs_;
  std::vector<JpegJob> jpegs_;
};

}  // namespace framefeed::internal
