#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/kernels/gpu/frame_job.h"
#include "framefeed/kernels/gpu/nvdec_limits.h"
#include "framefeed/kernels/image_view.h"

namespace framefeed::internal {

// A cudaStream_t.
using Stream = void*;

// CUDA's legacy default stream. It waits for every thread's own default stream.
inline Stream DefaultStream() { return reinterpret_cast<Stream>(1); }

// Rows of bytes, each side on the host or on the device.
struct RowCopy {
  static RowCopy Flat(void* to, const void* from, int64_t bytes) {
    return {to, bytes, from, bytes, bytes, 1};
  }

  void* to;
  int64_t to_pitch;
  const void* from;
  int64_t from_pitch;
  int64_t row_bytes;
  int64_t rows;
};

struct JpegJob {
  std::string_view file;
  kernels::Planes planes;  // On the device, for Y, Cb and Cr as they are sampled.
};

// All that framefeed asks of one CUDA device, so that the rest needs no toolkit to build and no GPU
// to test. Thread-safe. Failures are kAborted, but for a lack of memory.
class Driver {
 public:
  enum class Memory { kDevice, kPinned };
  using Handle = absl::StatusOr<std::shared_ptr<void>>;

  virtual ~Driver() = default;

  // Aligned to 256 bytes.
  virtual Handle Allocate(Memory memory, int64_t bytes) = 0;
  // It does not wait for the default stream.
  virtual Handle NewStream() = 0;

  // An event that happens once the stream's work so far is done.
  virtual Handle Record(Stream stream) = 0;
  virtual absl::Status Await(void* event) = 0;
  virtual absl::Status AwaitOn(Stream stream, void* event) = 0;

  // These only queue their work.
  virtual absl::Status Copy(const RowCopy& copy, Stream stream) = 0;
  virtual absl::Status Render(const kernels::Launch& launch, Stream stream) = 0;

  // Without an engine, nvJPEG would decode Huffman codes on one thread of the CPU.
  virtual absl::StatusOr<bool> HasJpegEngine() = 0;
  // These two require one.
  // Going by its header. One that it does not take would fail its whole batch.
  virtual absl::StatusOr<bool> TakesJpeg(std::string_view file) = 0;
  // Returns when they are decoded. kDataLoss if the decoder rejects any of them.
  virtual absl::Status DecodeJpegs(std::span<const JpegJob> jobs, Stream stream) = 0;

  // An error says why there is no NVDEC at all, and leaves the device fit for use.
  virtual absl::StatusOr<NvdecLimits> LimitsOf(NvdecCodec codec, int bits) = 0;

  // Runs `work` with the device's context current, for libraries that look for it.
  virtual absl::Status InContext(const std::function<absl::Status()>& work) = 0;

  // Sets this thread's cudaStreamCaptureMode, and returns the one before.
  static constexpr int kRelaxedCapture = 2;
  virtual int ExchangeCaptureMode(int mode) = 0;

  absl::Status Finish(Stream stream) {
    FF_ASSIGN_OR_RETURN(const auto event, Record(stream));
    return Await(event.get());
  }
};

// While any thread captures a CUDA graph, allocating or waiting on another one fails, and ruins the
// capture, unless that thread's mode is relaxed. A Driver's own calls see to that. This is for the
// calls that FFmpeg makes.
class RelaxedCapture {
 public:
  explicit RelaxedCapture(Driver& driver)
      : driver_(driver), before_(driver.ExchangeCaptureMode(Driver::kRelaxedCapture)) {}
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { driver_.ExchangeCaptureMode(before_); }

 private:
  Driver& driver_;
  int before_;
};

// Python raises it as a MemoryError.
inline absl::Status OutOfGpuMemory(std::string_view call) {
  return Marked(absl::ResourceExhaustedError(absl::StrCat(
                    "CUDA is out of memory in ", call,
                    "; lower batch_size or prefetch_memory, or leave more of the GPU free")),
                Mark::kNoMemory);
}

// kInvalidArgument if the build has no CUDA, or the machine no such device.
absl::StatusOr<std::unique_ptr<Driver>> OpenDriver(int index);

}  // namespace framefeed::internal
