#include "framefeed/kernels/gpu/device_tensor.h"

#include "framefeed/kernels/gpu/gpu.h"

namespace framefeed {

absl::StatusOr<Tensor> ToDevice(const Tensor& tensor, Device device) {
  if (tensor.device() == device) return tensor;
  FF_ASSIGN_OR_RETURN(internal::Gpu* const gpu,
                      internal::Gpu::Of(device.is_cpu() ? tensor.device() : device));
  FF_ASSIGN_OR_RETURN(Tensor copy, device.is_cpu()
                                       ? Tensor::Allocate(tensor.dtype(), tensor.shape())
                                       : gpu->Allocate(tensor.dtype(), tensor.shape()));
  if (tensor.size() == 0) return copy;
  FF_ASSIGN_OR_RETURN(const auto stream, gpu->BorrowStream());
  FF_RETURN_IF_ERROR(gpu->driver().Copy(
      internal::RowCopy::Flat(copy.data(), tensor.data(), tensor.bytes()), stream.get()));
  FF_RETURN_IF_ERROR(gpu->driver().Finish(stream.get()));
  return copy;
}

void RecordStream(const Tensor& tensor, void* stream) {
  internal::GpuPool::NoteReader(tensor.owner(), stream);
}

}  // namespace framefeed
