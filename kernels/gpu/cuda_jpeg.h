#pragma once

#include <nvjpeg.h>

#include <memory>
#include <vector>

#include "framefeed/kernels/gpu/driver.h"

namespace framefeed::internal {

// nvJPEG's batched decoder, for one thread at a time. The device's context must be current.
class CudaJpegDecoder {
 public:
  // kUnimplemented if nvJPEG can use no JPEG engine of the GPU.
  static absl::StatusOr<std::unique_ptr<CudaJpegDecoder>> Create();
  ~CudaJpegDecoder();

  // Unlike Decode, any thread may call it at any time.
  absl::StatusOr<bool> Takes(std::string_view file) const;

  // The stream must finish before the next call.
  absl::Status Decode(std::span<const JpegJob> jobs, cudaStream_t stream);

 private:
  CudaJpegDecoder() = default;

  nvjpegHandle_t library_ = nullptr;
  nvjpegJpegState_t state_ = nullptr;
};

}  // namespace framefeed::internal
