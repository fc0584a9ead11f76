#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include "framefeed/kernels/gpu/gpu.h"

namespace framefeed::test {

// A GPU made of host memory, as hostile as CUDA's rules allow: work happens only when someone waits
// for it, and the host faults on touching device memory. Linking it makes it cuda:0 and cuda:1.
class EmulatedGpu final : public internal::Driver {
 public:
  static EmulatedGpu& At(int index);
  // The one that InContext has made current on this thread.
  static EmulatedGpu* Current();

  static bool ThisThreadIsRelaxed();

  // Queues `work`, which may touch device memory.
  void Enqueue(internal::Stream stream, std::function<void()> work);

  Handle Allocate(Memory memory, int64_t bytes) override;
  Handle NewStream() override { return std::make_shared<int>(); }
  Handle Record(internal::Stream stream) override;
  absl::Status Await(void* event) override;
  absl::Status AwaitOn(internal::Stream stream, void* event) override;
  absl::Status Copy(const internal::RowCopy& copy, internal::Stream stream) override;
  absl::Status Render(const kernels::Launch& launch, internal::Stream stream) override;
  absl::StatusOr<bool> HasJpegEngine() override { return has_jpeg_engine.load(); }
  absl::StatusOr<bool> TakesJpeg(std::string_view file) override { return file != refused_jpeg; }
  absl::Status DecodeJpegs(std::span<const internal::JpegJob> jobs,
                           internal::Stream stream) override;
  absl::StatusOr<internal::NvdecLimits> LimitsOf(internal::NvdecCodec codec, int bits) override;
  absl::Status InContext(const std::function<absl::Status()>& work) override;
  int ExchangeCaptureMode(int mode) override;

  // Recording on it ends the program, as it may with a real driver.
  std::atomic<internal::Stream> destroyed_stream = nullptr;
  std::atomic<int> allocations = 0;
  std::atomic<int> frees = 0;
  std::atomic<int64_t> device_bytes = 0;  // Those that are allocated.
  std::atomic<bool> has_jpeg_engine = true;
  std::atomic<int> launches = 0;
  std::atomic<int> jpeg_batches = 0;
  std::atomic<int> plane_copies = 0;  // Those of several rows.
  std::string refused_jpeg;           // A file's bytes.
  // If there is one, it says what is decoded. Otherwise that is what an H100 decodes, on two
  // engines.
  std::unique_ptr<internal::NvdecLibrary> nvdec_library;
  std::function<bool()> has_memory;  // If it is set and says no, allocating fails.
  std::atomic<bool> broken = false;  // Launches then fail.

 private:
  struct Queue {
    std::deque<std::function<void()>> waiting;
    int64_t done = 0;
  };
  struct Event {
    Queue* queue;
    int64_t count;
  };

  static void RunUpTo(const Event& event);

  std::map<internal::Stream, Queue> queues_;
};

}  // namespace framefeed::test
