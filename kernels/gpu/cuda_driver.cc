#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <vector>

#include "framefeed/kernels/gpu/cuda_jpeg.h"
#include "framefeed/kernels/gpu/driver.h"
#include "framefeed/kernels/gpu/render_kernel.h"

namespace framefeed::internal {

namespace {

#define FF_CHECKED(function, ...) Checked(function(__VA_ARGS__), #function)

absl::Status Checked(cudaError_t error, std::string_view call) {
  if (error == cudaSuccess) return absl::OkStatus();
  if (error == cudaErrorMemoryAllocation) return OutOfGpuMemory(call);
  return absl::AbortedError(absl::StrCat(call, " failed: ", cudaGetErrorString(error)));
}

absl::Status Checked(CUresult error, std::string_view call) {
  if (error == CUDA_SUCCESS) return absl::OkStatus();
  if (error == CUDA_ERROR_OUT_OF_MEMORY) return OutOfGpuMemory(call);
  return absl::AbortedError(absl::StrCat(call, " failed with the CUDA driver's error ", error));
}

// The device's primary context, which PyTorch uses too. Pushing and popping it leaves the caller's
// own device as it was; cudaSetDevice could not go back without creating a context on GPU 0.
class PrimaryContext {
 public:
  absl::Status Retain(int index) {
    void* const library = dlopen("libcuda.so.1", RTLD_NOW);
    const auto find = [&]<typename Function>(Function*& function, const char* name) {
      function = library ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
      return function != nullptr;
    };
    decltype(&cuDeviceGet) get_device;
    decltype(&cuDevicePrimaryCtxRetain) retain_context;
    if (!find(get_device, "cuDeviceGet") || !find(retain_context, "cuDevicePrimaryCtxRetain") ||
        !find(push_context_, "cuCtxPushCurrent_v2") || !find(pop_context_, "cuCtxPopCurrent_v2") ||
        !find(exchange_capture_mode_, "cuThreadExchangeStreamCaptureMode")) {
      return absl::AbortedError("libcuda.so.1 cannot be loaded");
    }
    CUdevice device = 0;
    FF_RETURN_IF_ERROR(FF_CHECKED(get_device, &device, index));
    return FF_CHECKED(retain_context, &context_, device);
  }

  template <typename Work>
  absl::Status Run(const Work& work) const {
    if (InForkedChild())
      return absl::AbortedError(
          "CUDA cannot be used after a fork; start workers with spawn, or use framefeed.Loader's "
          "threads");
    FF_RETURN_IF_ERROR(FF_CHECKED(push_context_, context_));
    const int capture_mode = ExchangeCaptureMode(Driver::kRelaxedCapture);
    absl::Status status = work();
    ExchangeCaptureMode(capture_mode);
    CUcontext popped = nullptr;
    status.Update(FF_CHECKED(pop_context_, &popped));
    return status;
  }

  // It fails only for an unknown mode, and then changes nothing.
  int ExchangeCaptureMode(int mode) const {
    static_assert(Driver::kRelaxedCapture == CU_STREAM_CAPTURE_MODE_RELAXED);
    auto exchanged = static_cast<CUstreamCaptureMode>(mode);
    if (!InForkedChild()) exchange_capture_mode_(&exchanged);
    return exchanged;
  }

  bool InForkedChild() const { return getpid() != process_; }

 private:
  pid_t process_ = getpid();
  CUcontext context_ = nullptr;
  decltype(&cuCtxPushCurrent) push_context_ = nullptr;
  decltype(&cuCtxPopCurrent) pop_context_ = nullptr;
  decltype(&cuThreadExchangeStreamCaptureMode) exchange_capture_mode_ = nullptr;
};

class CudaDriver final : public Driver {
 public:
  explicit CudaDriver(const PrimaryContext& context) : context_(context) {}

  Handle Allocate(Memory memory, int64_t bytes) override {
    const bool pinned = memory == Memory::kPinned;
    return Make<void*>(
        [&](void** address) {
          return pinned ? FF_CHECKED(cudaMallocHost, address, bytes)
                        : FF_CHECKED(cudaMalloc, address, bytes);
        },
        pinned ? cudaFreeHost : cudaFree);
  }

  Handle NewStream() override {
    return Make<cudaStream_t>(
        [](cudaStream_t* stream) {
          return FF_CHECKED(cudaStreamCreateWithFlags, stream, cudaStreamNonBlocking);
        },
        cudaStreamDestroy);
  }

  // A thread that waits for it sleeps, and so leaves its core to the others.
  Handle Record(Stream stream) override {
    return Make<cudaEvent_t>(
        [&](cudaEvent_t* event) {
          FF_RETURN_IF_ERROR(FF_CHECKED(cudaEventCreateWithFlags, event,
                                        cudaEventBlockingSync | cudaEventDisableTiming));
          return FF_CHECKED(cudaEventRecord, *event, static_cast<cudaStream_t>(stream));
        },
        cudaEventDestroy);
  }

  absl::Status Await(void* event) override {
    return context_.Run(
        [&] { return FF_CHECKED(cudaEventSynchronize, static_cast<cudaEvent_t>(event)); });
  }

  absl::Status AwaitOn(Stream stream, void* event) override {
    return context_.Run([&] {
      return FF_CHECKED(cudaStreamWaitEvent, static_cast<cudaStream_t>(stream),
                        static_cast<cudaEvent_t>(event), 0);
    });
  }

  absl::Status Copy(const RowCopy& copy, Stream queue) override {
    auto* const stream = static_cast<cudaStream_t>(queue);
    return context_.Run([&] {
      // A pitch has an upper limit, which a flat copy may pass.
      if (copy.rows == 1)
        return FF_CHECKED(cudaMemcpyAsync, copy.to, copy.from, copy.row_bytes, cudaMemcpyDefault,
                          stream);
      return FF_CHECKED(cudaMemcpy2DAsync, copy.to, copy.to_pitch, copy.from, copy.from_pitch,
                        copy.row_bytes, copy.rows, cudaMemcpyDefault, stream);
    });
  }

  absl::Status Render(const kernels::Launch& launch, Stream stream) override {
    return context_.Run([&] {
      return FF_CHECKED(kernels::LaunchRenderKernel, launch, static_cast<cudaStream_t>(stream));
    });
  }

  absl::StatusOr<bool> HasJpegEngine() override {
    FF_ASSIGN_OR_RETURN(const CudaJpegDecoder* const decoder, JpegDecoderToAsk());
    return decoder != nullptr;
  }

  absl::StatusOr<bool> TakesJpeg(std::string_view file) override {
    FF_ASSIGN_OR_RETURN(const CudaJpegDecoder* const decoder, JpegDecoderToAsk());
    bool takes = false;
    FF_RETURN_IF_ERROR(context_.Run([&]() -> absl::Status {
      FF_ASSIGN_OR_RETURN(takes, decoder->Takes(file));
      return absl::OkStatus();
    }));
    return takes;
  }

  absl::Status DecodeJpegs(std::span<const JpegJob> jobs, Stream stream) override {
    return context_.Run([&] {
      FF_ASSIGN_OR_RETURN(std::unique_ptr<CudaJpegDecoder> decoder, TakeJpegDecoder());
      const absl::Status status = decoder->Decode(jobs, static_cast<cudaStream_t>(stream));
      FF_RETURN_IF_ERROR(Finish(stream));
      const std::lock_guard lock(mutex_);
      jpeg_decoders_.push_back(std::move(decoder));
      return status;
    });
  }

  absl::StatusOr<NvdecLimits> LimitsOf(NvdecCodec codec, int bits) override {
    NvdecLimits limits;
    FF_RETURN_IF_ERROR(context_.Run([&]() -> absl::Status {
      FF_ASSIGN_OR_RETURN(limits, nvdec_.LimitsOf(codec, bits));
      return absl::OkStatus();
    }));
    return limits;
  }

  absl::Status InContext(const std::function<absl::Status()>& work) override {
    return context_.Run(work);
  }

  int ExchangeCaptureMode(int mode) override { return context_.ExchangeCaptureMode(mode); }

 private:
  template <typename T, typename Create>
  Handle Make(const Create& create, cudaError_t (*destroy)(T)) {
    T object = nullptr;
    const absl::Status status = context_.Run([&] { return create(&object); });
    if (object == nullptr)
      return status.ok() ? absl::AbortedError("CUDA returned no handle") : status;
    std::shared_ptr<void> handle(object, [context = context_, destroy](T held) {
      if (context.InForkedChild()) return;
      const absl::Status freed =
          context.Run([&] { return Checked(destroy(held), "freeing a CUDA object"); });
      if (!freed.ok())
        std::fprintf(stderr, "framefeed: warning: %s\n", std::string(freed.message()).c_str());
    });
    FF_RETURN_IF_ERROR(status);
    return handle;
  }

  absl::StatusOr<std::unique_ptr<CudaJpegDecoder>> TakeJpegDecoder() {
    const std::lock_guard lock(mutex_);
    if (jpeg_decoders_.empty()) return CudaJpegDecoder::Create();
    std::unique_ptr<CudaJpegDecoder> decoder = std::move(jpeg_decoders_.back());
    jpeg_decoders_.pop_back();
    return decoder;
  }

  // Null if the GPU has no JPEG engine.
  absl::StatusOr<const CudaJpegDecoder*> JpegDecoderToAsk() {
    const std::lock_guard lock(mutex_);
    if (jpeg_decoder_to_ask_ || lacks_jpeg_engine_) return jpeg_decoder_to_ask_.get();
    const absl::Status status = context_.Run([&]() -> absl::Status {
      FF_ASSIGN_OR_RETURN(jpeg_decoder_to_ask_, CudaJpegDecoder::Create());
      return absl::OkStatus();
    });
    lacks_jpeg_engine_ = absl::IsUnimplemented(status);
    if (!lacks_jpeg_engine_) FF_RETURN_IF_ERROR(status);
    return jpeg_decoder_to_ask_.get();
  }

  PrimaryContext context_;
  NvdecLibrary nvdec_;
  std::mutex mutex_;
  bool lacks_jpeg_engine_ = false;
  std::unique_ptr<CudaJpegDecoder> jpeg_decoder_to_ask_;
  std::vector<std::unique_ptr<CudaJpegDecoder>> jpeg_decoders_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Driver>> OpenDriver(int index) {
  int count = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&count); error != cudaSuccess) {
    return InvalidArgument("cuda:", index,
                           " is not available: there is no CUDA device, or no driver for CUDA ",
                           CUDART_VERSION / 1000, " (", cudaGetErrorString(error), ")");
  }
  if (index >= count)
    return InvalidArgument("cuda:", index, " is not available: the number of CUDA devices is ",
                           count);
  PrimaryContext context;
  FF_RETURN_IF_ERROR(context.Retain(index));
  return std::make_unique<CudaDriver>(context);
}

}  // namespace framefeed::internal
