#include "framefeed/tests/gpu/emulated_gpu.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "framefeed/decode/internal/ffmpeg/decoder.h"
#include "framefeed/kernels/gpu/host_launch.h"

namespace framefeed::test {

namespace {

using internal::Stream;

constexpr int64_t kArenaBytes = int64_t{16} << 30;

// The memory of all emulated devices. Its lock also guards their queues.
struct Arena {
  template <typename Work>
  void Unprotected(const Work& work) {
    mprotect(start, used, PROT_READ | PROT_WRITE);
    work();
    mprotect(start, used, PROT_NONE);
  }

  std::recursive_mutex mutex;
  char* start = static_cast<char*>(
      mmap(nullptr, kArenaBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  int64_t used = 0;
};

Arena& TheArena() {
  static auto* const arena = new Arena;
  return *arena;
}

thread_local EmulatedGpu* current = nullptr;
thread_local int capture_mode = 0;

// By FFmpeg's decoder, which has nothing in common with the CPU path's.
absl::StatusOr<std::shared_ptr<AVFrame>> DecodeJpeg(std::string_view file) {
  if (file.find("\xFF\xDB") == file.npos) return DataLoss("it has no quantisation table");
  const internal::CodecParametersPtr codec(avcodec_parameters_alloc());
  codec->codec_type = AVMEDIA_TYPE_VIDEO;
  codec->codec_id = AV_CODEC_ID_MJPEG;
  FF_ASSIGN_OR_RETURN(internal::Decoder decoder, internal::Decoder::Open(*codec, {1, 1}, 1));
  const internal::PacketPtr packet(av_packet_alloc());
  av_new_packet(packet.get(), static_cast<int>(file.size()));
  std::memcpy(packet->data, file.data(), file.size());
  internal::FramePtr frame(av_frame_alloc());
  if (!decoder.Send(*packet, 0) || decoder.Receive(*frame) != internal::Decoder::Output::kFrame)
    return DataLoss("bad JPEG");
  return frame;
}

[[maybe_unused]] const EmulatedGpu& kInstalled = EmulatedGpu::At(0);

}  // namespace

EmulatedGpu& EmulatedGpu::At(int index) {
  static internal::Gpu* const gpus[] = {
      &internal::Gpu::Install(0, std::make_unique<EmulatedGpu>()),
      &internal::Gpu::Install(1, std::make_unique<EmulatedGpu>())};
  return static_cast<EmulatedGpu&>(gpus[index]->driver());
}

EmulatedGpu* EmulatedGpu::Current() { return current; }

bool EmulatedGpu::ThisThreadIsRelaxed() { return capture_mode == kRelaxedCapture; }

int EmulatedGpu::ExchangeCaptureMode(int mode) { return std::exchange(capture_mode, mode); }

void EmulatedGpu::Enqueue(Stream stream, std::function<void()> work) {
  const std::lock_guard lock(TheArena().mutex);
  queues_[stream].waiting.push_back(std::move(work));
}

EmulatedGpu::Handle EmulatedGpu::Allocate(Memory memory, int64_t bytes) {
  ++allocations;
  if (has_memory && !has_memory()) return internal::OutOfGpuMemory("Allocate");
  if (memory == Memory::kPinned) return AllocateBuffer(bytes);
  Arena& arena = TheArena();
  const std::lock_guard lock(arena.mutex);
  const int64_t pages = (bytes + 4095) / 4096 * 4096;
  if (arena.used + pages > kArenaBytes) return internal::OutOfGpuMemory("Allocate");
  char* const start = arena.start + std::exchange(arena.used, arena.used + pages);
  arena.Unprotected([&] { std::memset(start, 0xCD, bytes); });
  device_bytes += pages;
  return std::shared_ptr<void>(start, [this, pages](void* freed) {
    ++frees;
    device_bytes -= pages;
    madvise(freed, pages, MADV_DONTNEED);
  });
}

EmulatedGpu::Handle EmulatedGpu::Record(Stream stream) {
  if (stream != nullptr && stream == destroyed_stream) std::abort();
  const std::lock_guard lock(TheArena().mutex);
  Queue& queue = queues_[stream];
  return std::make_shared<Event>(Event{&queue, queue.done + std::ssize(queue.waiting)});
}

void EmulatedGpu::RunUpTo(const Event& event) {
  for (Queue& queue = *event.queue; queue.done < event.count; ++queue.done) {
    queue.waiting.front()();
    queue.waiting.pop_front();
  }
}

absl::Status EmulatedGpu::Await(void* event) {
  const std::lock_guard lock(TheArena().mutex);
  TheArena().Unprotected([&] { RunUpTo(*static_cast<Event*>(event)); });
  return absl::OkStatus();
}

absl::Status EmulatedGpu::AwaitOn(Stream stream, void* event) {
  Enqueue(stream, [awaited = *static_cast<Event*>(event)] { RunUpTo(awaited); });
  return absl::OkStatus();
}

absl::Status EmulatedGpu::Copy(const internal::RowCopy& copy, Stream stream) {
  if (copy.row_bytes > std::min(copy.to_pitch, copy.from_pitch))
    return absl::AbortedError("invalid pitch");
  plane_copies += copy.rows > 1;
  Enqueue(stream, [copy] {
    for (int64_t y = 0; y < copy.rows; ++y) {
      std::memcpy(static_cast<char*>(copy.to) + y * copy.to_pitch,
                  static_cast<const char*>(copy.from) + y * copy.from_pitch, copy.row_bytes);
    }
  });
  return absl::OkStatus();
}

absl::Status EmulatedGpu::Render(const kernels::Launch& launch, Stream stream) {
  if (broken || launch.job_count * launch.blocks_per_job == 0)
    return absl::AbortedError("the launch failed");
  ++launches;
  Enqueue(stream, [launch] { kernels::LaunchOnHost(launch); });
  return absl::OkStatus();
}

absl::Status EmulatedGpu::DecodeJpegs(std::span<const internal::JpegJob> jobs, Stream stream) {
  ++jpeg_batches;
  absl::Status status;
  std::vector<std::shared_ptr<AVFrame>> frames;
  for (const internal::JpegJob& job : jobs) {
    const auto frame = DecodeJpeg(job.file == refused_jpeg ? "" : job.file);
    status.Update(frame.status());
    for (int c = 0; frame.ok() && c < 3; ++c) {
      const AVFrame& pixels = *frames.emplace_back(*frame);
      const int width =
          AV_CEIL_RSHIFT(pixels.width, c > 0 && pixels.format != AV_PIX_FMT_YUVJ444P ? 1 : 0);
      const int height =
          AV_CEIL_RSHIFT(pixels.height, c > 0 && pixels.format == AV_PIX_FMT_YUVJ420P ? 1 : 0);
      status.Update(Copy({const_cast<std::byte*>(job.planes[c].data), job.planes[c].stride,
                          pixels.data[c], pixels.linesize[c], width, height},
                         stream));
    }
  }
  status.Update(Finish(stream));
  return status;
}

absl::StatusOr<internal::NvdecLimits> EmulatedGpu::LimitsOf(internal::NvdecCodec codec, int bits) {
  using internal::NvdecCodec;
  if (nvdec_library) return nvdec_library->LimitsOf(codec, bits);
  if (codec == NvdecCodec::kAv1 || (codec == NvdecCodec::kH264 && bits > 8))
    return internal::NvdecLimits();
  return internal::NvdecLimits{.supported = true,
                               .engines = 2,
                               .least = {48, 48},
                               .most = {4096, 4096},
                               .most_blocks = 65536};
}

absl::Status EmulatedGpu::InContext(const std::function<absl::Status()>& work) {
  current = this;
  absl::Status status = work();
  current = nullptr;
  return status;
}

}  // namespace framefeed::test
