#include "framefeed/kernels/gpu/cuda_jpeg.h"

#include <cstdio>

namespace framefeed::internal {

namespace {

absl::Status Checked(nvjpegStatus_t status, std::string_view call) {
  if (status == NVJPEG_STATUS_SUCCESS) return absl::OkStatus();
  if (status == NVJPEG_STATUS_ALLOCATOR_FAILURE) return OutOfGpuMemory(call);
  return absl::AbortedError(absl::StrCat(call, " failed with nvJPEG's status ", status));
}

void Warn(const absl::Status& status) {
  if (!status.ok())
    std::fprintf(stderr, "framefeed: warning: %s\n", std::string(status.message()).c_str());
}

}  // namespace

absl::StatusOr<std::unique_ptr<CudaJpegDecoder>> CudaJpegDecoder::Create() {
  std::unique_ptr<CudaJpegDecoder> decoder(new CudaJpegDecoder);
  nvjpegHandle_t library = nullptr;
  // Unless it is strict, nvJPEG makes what it can of a damaged file, and reports success.
  const absl::Status status = Checked(nvjpegCreateEx(NVJPEG_BACKEND_HARDWARE, nullptr, nullptr,
                                                     NVJPEG_FLAGS_BITSTREAM_STRICT, &library),
                                      "nvjpegCreateEx");
  if (absl::IsAborted(status)) return absl::UnimplementedError(status.message());
  FF_RETURN_IF_ERROR(status);
  decoder->library_ = library;
  FF_RETURN_IF_ERROR(
      Checked(nvjpegJpegStateCreate(library, &decoder->state_), "nvjpegJpegStateCreate"));
  return decoder;
}

CudaJpegDecoder::~CudaJpegDecoder() {
  if (state_ != nullptr) Warn(Checked(nvjpegJpegStateDestroy(state_), "nvjpegJpegStateDestroy"));
  if (library_ != nullptr) Warn(Checked(nvjpegDestroy(library_), "nvjpegDestroy"));
}

absl::StatusOr<bool> CudaJpegDecoder::Takes(std::string_view file) const {
  nvjpegJpegStream_t header = nullptr;
  FF_RETURN_IF_ERROR(Checked(nvjpegJpegStreamCreate(library_, &header), "nvjpegJpegStreamCreate"));
  const auto* const bytes = reinterpret_cast<const unsigned char*>(file.data());
  int refused = 1;  // nvJPEG sets it to 0 for a file that it supports.
  const bool answered =
      nvjpegJpegStreamParseHeader(library_, bytes, file.size(), header) == NVJPEG_STATUS_SUCCESS &&
      nvjpegDecodeBatchedSupported(library_, header, &refused) == NVJPEG_STATUS_SUCCESS;
  FF_RETURN_IF_ERROR(Checked(nvjpegJpegStreamDestroy(header), "nvjpegJpegStreamDestroy"));
  return answered && refused == 0;
}

absl::Status CudaJpegDecoder::Decode(std::span<const JpegJob> jobs, cudaStream_t stream) {
  std::vector<const unsigned char*> files;
  std::vector<size_t> lengths;
  std::vector<nvjpegImage_t> outputs;
  for (const JpegJob& job : jobs) {
    files.push_back(reinterpret_cast<const unsigned char*>(job.file.data()));
    lengths.push_back(job.file.size());
    nvjpegImage_t& output = outputs.emplace_back();
    for (int c = 0; c < 3; ++c) {
      output.channel[c] =
          reinterpret_cast<unsigned char*>(const_cast<std::byte*>(job.planes[c].data));
      output.pitch[c] = job.planes[c].stride;
    }
  }
  // Initialising also resets the state after a batch that failed.
  FF_RETURN_IF_ERROR(
      Checked(nvjpegDecodeBatchedInitialize(library_, state_, static_cast<int>(jobs.size()), 1,
                                            NVJPEG_OUTPUT_YUV),
              "nvjpegDecodeBatchedInitialize"));
  const absl::Status status = Checked(
      nvjpegDecodeBatched(library_, state_, files.data(), lengths.data(), outputs.data(), stream),
      "nvjpegDecodeBatched");
  // Whatever else went wrong, the CPU can tell a bad file, and a broken device fails its next call.
  return absl::IsAborted(status) ? DataLoss(status.message()) : status;
}

}  // namespace framefeed::internal
