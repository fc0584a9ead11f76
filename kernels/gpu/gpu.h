#pragma once

#include <atomic>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/core/data/tensor.h"
#include "framefeed/kernels/gpu/gpu_pool.h"
#include "framefeed/kernels/gpu/nvdec_pool.h"

namespace framefeed::internal {

// One CUDA device with its pools. It lives as long as the process. Thread-safe.
class Gpu {
 public:
  // Null for the CPU.
  static absl::StatusOr<Gpu*> Of(Device device);
  // For tests: makes `driver` the one behind cuda:`index`.
  static Gpu& Install(int index, std::unique_ptr<Driver> driver);

  Device device() const { return device_; }
  Driver& driver() const { return *driver_; }
  GpuPool& device_memory() { return device_memory_; }
  GpuPool& pinned_memory() { return pinned_memory_; }
  NvdecPool& decoders() { return decoders_; }

  // Gives the device all the buffers and decoders that are idle.
  absl::Status FreeIdleMemory();
  // Gives it what the pools keep only because a loader was using that much.
  void ShrinkPools();

  // A Stream that nobody else is given while it is held.
  absl::StatusOr<std::shared_ptr<void>> BorrowStream();

  absl::StatusOr<Tensor> Allocate(DType dtype, Shape shape);

  // Warns that the CPU decodes a file, once for each reason. A reason names no file.
  void NoteFallback(std::string_view file, const std::string& reason);

  // How often NVDEC was set up for a stream, which takes longer than decoding a clip.
  std::atomic<int64_t> nvdec_setups = 0;

 private:
  Gpu(int index, std::unique_ptr<Driver> driver);

  Device device_;
  std::unique_ptr<Driver> driver_;
  NvdecPool decoders_;
  GpuPool device_memory_;
  GpuPool pinned_memory_;
  PerProcess<std::vector<std::shared_ptr<void>>> idle_streams_;
  PerProcess<std::set<std::string>> reasons_shown_;
};

}  // namespace framefeed::internal
