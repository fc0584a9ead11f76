#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "framefeed/core/data/picture.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/kernels/gpu/gpu.h"
#include "framefeed/kernels/gpu/job_plan.h"

namespace framefeed::internal {

struct GpuChoice {
  Gpu* gpu = nullptr;
  // Whether JPEGs wait for RenderStaged, where nvJPEG decodes a batch's all at once.
  bool defers_jpegs = true;
  // Whether the pictures are among the many that a loader's threads stage at once. They then take
  // turns at NVDEC, and hold neither a decoder nor full-size frames while they wait for the others.
  bool for_batch = false;
};

// One render step's frames on their way to a GPU, with the jobs that will render them. Copies are
// only queued, so decoding goes on meanwhile. A video's frames that are larger than their results
// are rendered ahead, a few at a time, and their jobs then only place those results. Not
// thread-safe.
class GpuStaging {
 public:
  using Targets = std::span<const FrameTarget>;

  struct Job {
    kernels::FrameJob job;
    bool transposed;
  };

  // For targets with positions from 0 to below `count`.
  static absl::StatusOr<std::shared_ptr<GpuStaging>> Begin(const GpuChoice& choice, int64_t count);
  // Waits for the copies, whose memory it holds.
  ~GpuStaging();

  // For PixelSource::DecodeToGpu, which passes each target to one of the Add functions.
  Gpu& gpu() const { return gpu_; }
  bool defers_jpegs() const { return choice_.defers_jpegs; }
  bool for_batch() const { return choice_.for_batch; }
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

  using Buffers = std::vector<std::shared_ptr<void>>;

  // The frames that are to be rendered ahead.
  struct LargeFrames {
    Buffers buffers;
    int64_t bytes = 0;
    std::map<int64_t, const PixelRecipe*> recipes;  // By position, which may be staged twice.
  };

  GpuStaging(const GpuChoice& choice, int64_t count, std::shared_ptr<void> stream);

  static absl::StatusOr<std::byte*> Hold(GpuPool& pool, int64_t bytes, Buffers& holder);
  absl::StatusOr<kernels::Planes> HoldPlanes(const kernels::GpuFormat& format, Buffers& holder);
  // Notes a video's frame if it is large, and gives what is to hold its memory.
  Buffers& HolderFor(const kernels::GpuFormat& format, Targets targets);
  absl::Status AddFrameJobs(const kernels::GpuFormat& format, const kernels::Planes& planes,
                            Targets targets);
  absl::Status RenderLargeFrames();
  // Gives the targets pinned buffers and jobs. The copy that it returns must follow their
  // rendering.
  absl::StatusOr<RowCopy> PlaceRendered(const kernels::GpuFormat& format,
                                        std::span<FrameTarget> targets);
  absl::Status AddJob(const kernels::GpuFormat& format, const kernels::Planes& planes,
                      const PixelRecipe& recipe, int64_t position);

  Gpu& gpu_;
  GpuChoice choice_;
  std::shared_ptr<void> stream_;  // Only while frames are added.
  std::shared_ptr<void> ready_;
  Buffers held_;
  LargeFrames large_;
  std::vector<Plan> plans_;
  std::vector<Job> jobs_;
  std::vector<JpegJob> jpegs_;
};

}  // namespace framefeed::internal
