#include "framefeed/kernels/gpu/gpu.h"

#include <cstdio>
#include <map>
#include <utility>

namespace framefeed::internal {

namespace {

constexpr int64_t kSpareDeviceBytes = int64_t{1} << 30;
constexpr int64_t kSparePinnedBytes = int64_t{1} << 30;

// A forked child finds none, and CUDA then refuses to start there if the parent had started it.
PerProcess<std::map<int, Gpu*>>::Locked Opened() {
  static const auto* const opened = new PerProcess<std::map<int, Gpu*>>;
  return opened->Lock();
}

}  // namespace

Gpu::Gpu(int index, std::unique_ptr<Driver> driver)
    : device_{Device::Kind::kCuda, index},
      driver_(std::move(driver)),
      device_memory_(*driver_, Driver::Memory::kDevice, kSpareDeviceBytes,
                     [this] { decoders_.CloseIdle(); }),
      pinned_memory_(*driver_, Driver::Memory::kPinned, kSparePinnedBytes) {}

absl::StatusOr<Gpu*> Gpu::Of(Device device) {
  if (device.is_cpu()) return nullptr;
  const auto opened = Opened();
  Gpu*& gpu = (*opened)[device.index];
  if (gpu == nullptr) {
    FF_ASSIGN_OR_RETURN(auto driver, OpenDriver(device.index));
    gpu = new Gpu(device.index, std::move(driver));
  }
  return gpu;
}

Gpu& Gpu::Install(int index, std::unique_ptr<Driver> driver) {
  return *((*Opened())[index] = new Gpu(index, std::move(driver)));
}

absl::StatusOr<std::shared_ptr<void>> Gpu::BorrowStream() {
  std::shared_ptr<void> stream;
  if (const auto idle = idle_streams_.Lock(); !idle->empty()) {
    stream = std::move(idle->back());
    idle->pop_back();
  }
  if (!stream) {
    FF_ASSIGN_OR_RETURN(stream, driver_->NewStream());
  }
  return std::shared_ptr<void>(stream.get(),
                               [this, stream](void*) { idle_streams_.Lock()->push_back(stream); });
}

absl::Status Gpu::FreeIdleMemory() {
  decoders_.CloseIdle();
  return device_memory_.Trim(0);
}

// A failure is the device's, and shows in its next call.
void Gpu::ShrinkPools() {
  device_memory_.Shrink().IgnoreError();
  pinned_memory_.Shrink().IgnoreError();
}

void Gpu::NoteFallback(std::string_view file, const std::string& reason) {
  if (!reasons_shown_.Lock()->insert(reason).second) return;
  std::fprintf(stderr, "framefeed: warning: %s is decoded on the CPU, as are others like it: %s\n",
               Printable(file).c_str(), reason.c_str());
}

absl::StatusOr<Tensor> Gpu::Allocate(DType dtype, Shape shape) {
  FF_ASSIGN_OR_RETURN(const int64_t bytes, CheckedBytes(dtype, shape));
  FF_ASSIGN_OR_RETURN(auto memory, device_memory_.Acquire(bytes));
  return Tensor(dtype, std::move(shape), std::move(memory), device_);
}

}  // namespace framefeed::internal
