// Times the GPU path, and prints lines of a name and a number for report.py:
//   timing FOLDER [FRAMES [PART]]
// The folder has clips.txt, mixed.txt, images.txt and single_frames.txt. FRAMES sets the amount of
// work. Without a PART it runs them all, and goes on after one that fails.

#include <chrono>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <thread>
#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/decode/internal/nvdec/nvdec_device.h"
#include "framefeed/decode/internal/video/decode_session.h"
#include "framefeed/kernels/gpu/device_tensor.h"
#include "framefeed/kernels/gpu/row_math.h"
#include "framefeed/loader/loader.h"
#include "framefeed/render/render.h"

namespace framefeed::test {
namespace {

using internal::Gpu;

constexpr Device kCuda = {Device::Kind::kCuda, 0};
constexpr int kRounds = 5;
constexpr char kNormalize[] =
    "{name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}";

// The median of several rounds, after one that warms up.
absl::StatusOr<double> SecondsOf(const std::function<absl::Status()>& work) {
  std::vector<double> times;
  for (int round = 0; round <= kRounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    FF_RETURN_IF_ERROR(work());
    if (round > 0)
      times.push_back(
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[kRounds / 2];
}

// W1's steps on 720p NV12 frames, beside a copy of as many bytes as they must move.
absl::Status TimeKernel(Gpu& gpu, int frames) {
  const int repeats =
      std::max(frames / 4, 1);  // Queued together, so that the launch's latency hides.
  const kernels::GpuFormat format = {
      {.size = {720, 1280},
       .chroma_x = {1, 0.5},
       .chroma_y = {1, 0.5},
       .color = kernels::ColorMatrix::FromYuv(0.299, 0.114, 8, false)},
      true};
  const PixelRecipe recipe = {.source = {0, 0, 720, 1280},
                              .resized = {256, 455},
                              .window = {16, 115, 224, 224},
                              .canvas = {224, 224},
                              .dtype = DType::kFloat32};
  const PictureForm form = {Layout::kCTHW, true, 1, frames, 3, recipe.canvas};
  const kernels::JobPlan plan(format, recipe);
  internal::Driver& driver = gpu.driver();
  FF_ASSIGN_OR_RETURN(const auto stream, gpu.BorrowStream());
  const auto upload = [](std::span<const std::byte> bytes) -> absl::StatusOr<Tensor> {
    FF_ASSIGN_OR_RETURN(const Tensor host, Tensor::Allocate(DType::kUint8, {std::ssize(bytes)}));
    std::ranges::copy(bytes, host.data());
    return ToDevice(host, kCuda);
  };
  FF_ASSIGN_OR_RETURN(const Tensor tables, upload(plan.tables()));
  // New memory is often all zeros, on which a GPU can run faster than on pictures.
  FF_ASSIGN_OR_RETURN(const Tensor noise, Tensor::Allocate(DType::kUint8, {frames, 1080, 1280}));
  Random random(0);
  for (uint8_t& sample : noise.values<uint8_t>()) sample = static_cast<uint8_t>(random.Bits());
  FF_ASSIGN_OR_RETURN(const Tensor input, ToDevice(noise, kCuda));
  FF_ASSIGN_OR_RETURN(const Tensor output, gpu.Allocate(DType::kFloat32, form.shape()));
  std::vector<kernels::FrameJob> jobs;
  for (int i = 0; i < frames; ++i) {
    jobs.push_back(plan.JobFor(
        {{{input.Row(i).data(), 1280}, {input.Row(i).Row(720).data(), 1280}}}, tables.data()));
    kernels::JobPlan::SetOutput(jobs.back(), false, form.size,
                                form.BufferOf(i, output.data(), DType::kFloat32), DType::kFloat32);
  }
  FF_ASSIGN_OR_RETURN(const Tensor uploaded, upload(std::as_bytes(std::span(jobs))));
  const kernels::Launch launch = {reinterpret_cast<const kernels::FrameJob*>(uploaded.data()),
                                  frames, kernels::BlocksOf(jobs[0])};

  // The crop covers 630 x 630 pixels of 1.5 bytes. A copy both reads and writes each of its bytes.
  const int64_t moved = int64_t{frames} * 630 * 630 * 3 / 2 + output.bytes();
  const auto copy = internal::RowCopy::Flat(output.data(), input.data(), moved / 2);
  for (const bool copies : {false, true}) {
    FF_ASSIGN_OR_RETURN(const double seconds, SecondsOf([&] {
                          for (int i = 0; i < repeats; ++i)
                            FF_RETURN_IF_ERROR(copies ? driver.Copy(copy, stream.get())
                                                      : driver.Render(launch, stream.get()));
                          return driver.Finish(stream.get());
                        }));
    std::cout << (copies ? "copy_seconds " : "kernel_seconds ") << seconds / repeats << "\n";
  }
  std::cout << "kernel_frames " << frames << "\nkernel_bytes " << moved << "\n";
  return absl::OkStatus();
}

struct Request {
  std::string path;
  std::vector<int64_t> frames;
};

// Gives the clips of the epoch that it repeats.
absl::StatusOr<std::vector<Request>> TimeLoader(const std::string& name, const std::string& keys,
                                                const std::string& folder) {
  FF_ASSIGN_OR_RETURN(
      LoaderConfig config,
      ParseLoaderConfig(absl::StrCat("{device: cuda, prefetch_next_epoch: false, ", keys, "}"),
                        folder));
  FF_ASSIGN_OR_RETURN(Loader loader, Loader::Create(std::move(config)));
  FF_ASSIGN_OR_RETURN(Gpu* const gpu, Gpu::Of(kCuda));
  const auto allocations = [gpu] {
    return gpu->device_memory().allocations() + gpu->pinned_memory().allocations();
  };
  int64_t before_last_epoch = 0;
  std::vector<Request> requests;
  FF_ASSIGN_OR_RETURN(
      const double seconds, SecondsOf([&]() -> absl::Status {
        before_last_epoch = allocations();
        requests.clear();
        loader.SetEpoch(0);
        for (const auto epoch = loader.StartEpoch();;) {
          FF_ASSIGN_OR_RETURN(const std::optional<Batch> batch, epoch->Next());
          if (!batch) return absl::OkStatus();
          for (int64_t i = 0; i < batch->size() && batch->tensors.contains("frame_indices"); ++i) {
            const std::span frames = batch->tensors.at("frame_indices").Row(i).values<int64_t>();
            Request& request = requests.emplace_back(
                Request{std::get<std::string>(batch->meta[i].at("video_path"))});
            std::ranges::unique_copy(frames, std::back_inserter(request.frames));
          }
        }
      }));
  std::cout << name << "_per_second " << static_cast<double>(loader.table().size()) / seconds
            << "\n";
  std::cout << name << "_frames_on_cpu " << loader.stats().frames_decoded_on_cpu << "\n";
  std::cout << name << "_allocations " << allocations() - before_last_epoch << "\n";
  return requests;
}

// The same clips on as many threads, with the index at hand and nothing done to the frames.
absl::Status TimeDecodingAlone(Gpu& gpu, const std::string& name,
                               const std::vector<Request>& requests) {
  std::map<std::string, std::shared_ptr<const internal::VideoFile>> files;
  for (const Request& request : requests) {
    if (files.contains(request.path)) continue;
    FF_ASSIGN_OR_RETURN(const auto source, OpenFile(request.path));
    FF_ASSIGN_OR_RETURN(const auto demuxer, internal::OpenVideoStream(source, -1));
    FF_ASSIGN_OR_RETURN(
        files[request.path],
        internal::VideoFile::Describe(*demuxer, internal::VideoIndex::Method::kTable, {}));
  }
  const auto decode = [&](const Request& request) {
    FF_ASSIGN_OR_RETURN(const auto source, OpenFile(request.path));
    internal::DecodeSession session(source, files.at(request.path), nullptr, 1, true);
    session.Use(internal::NvdecDevice(gpu, *files.at(request.path), /*takes_turn=*/true));
    const auto drop = [](int64_t, const AVFrame&) { return absl::OkStatus(); };
    const absl::Status status = session.Decode(request.frames, false, drop).status();
    if (!HasMark(status, internal::Mark::kNeedsTheCpu)) return status;
    return internal::DecodeSession(source, files.at(request.path), nullptr, 1, true)
        .Decode(request.frames, false, drop)
        .status();
  };
  FF_ASSIGN_OR_RETURN(const double seconds, SecondsOf([&] {
                        std::atomic<size_t> next = 0;
                        std::vector<absl::Status> outcomes(UsableCores());
                        std::vector<std::jthread> threads;
                        for (absl::Status& outcome : outcomes) {
                          threads.emplace_back([&] {
                            for (size_t i = next++; i < requests.size(); i = next++)
                              outcome.Update(decode(requests[i]));
                          });
                        }
                        threads.clear();
                        for (const absl::Status& outcome : outcomes) FF_RETURN_IF_ERROR(outcome);
                        return absl::OkStatus();
                      }));
  std::cout << name << "decoding_per_second " << static_cast<double>(requests.size()) / seconds
            << "\n";
  return absl::OkStatus();
}

std::string KeysOfW1(std::string_view list, int batch_size, int frames) {
  return absl::StrCat(
      "batch_size: ", batch_size, ", dataset: {name: VideoClips, list: ", list,
      ", sampler: {name: Strided, num_frames: ", std::min(frames, 16), ", stride: 4}}, ",
      "transforms: [{name: Resize, size: 256}, {name: RandomCrop, size: 224}, VideoToTensor, ",
      kNormalize, "]");
}

// The names of its figures start with `prefix`.
absl::Status TimeW1(Gpu& gpu, const std::string& prefix, const std::string& keys,
                    const std::string& folder) {
  const int64_t setups_before = gpu.nvdec_setups;
  FF_ASSIGN_OR_RETURN(const std::vector<Request> requests, TimeLoader(prefix + "w1", keys, folder));
  const auto clips = static_cast<double>((kRounds + 1) * requests.size());
  std::cout << prefix << "w1_setups_per_clip "
            << static_cast<double>(gpu.nvdec_setups - setups_before) / clips << "\n";
  return TimeDecodingAlone(gpu, prefix, requests);
}

// The round that warms up fills the cache.
absl::Status TimeCached(const std::string& keys, const std::string& folder) {
  std::string cache = std::filesystem::temp_directory_path() / "framefeed-XXXXXX";
  if (mkdtemp(cache.data()) == nullptr) return Unavailable("cannot make ", cache);
  const absl::Status status =
      TimeLoader("cached", absl::StrCat(keys, ", cache: {folder: '", cache, "'}"), folder).status();
  std::filesystem::remove_all(cache);
  return status;
}

absl::Status TimeW4(const std::string& folder) {
  const std::string keys = absl::StrCat(
      "batch_size: 128, dataset: {name: Images, list: images.txt}, transforms: [{name: "
      "RandomResizedCrop, size: 224}, ImageToTensor, ",
      kNormalize, "]");
  return TimeLoader("w4", keys, folder).status();
}

// Random frames at full size, one from each row of a list.
absl::Status TimeSingleFrames(const std::string& folder) {
  const std::string keys =
      "batch_size: 8, dataset: {name: VideoClips, list: single_frames.txt, sampler: {name: "
      "Strided, num_frames: 1}}";
  return TimeLoader("single_frames", keys, folder).status();
}

// The bundle's script tells a missing device by the status 3.
int TimeParts(const std::string& folder, int frames, std::string_view only) {
  const absl::StatusOr<Gpu*> gpu = Gpu::Of(kCuda);
  if (!gpu.ok()) {
    std::cerr << gpu.status().message() << "\n";
    return 3;
  }
  const std::pair<std::string_view, std::function<absl::Status()>> parts[] = {
      {"kernel", [&] { return TimeKernel(**gpu, frames); }},
      {"w1", [&] { return TimeW1(**gpu, "", KeysOfW1("clips.txt", 8, frames), folder); }},
      {"large", [&] { return TimeW1(**gpu, "large_", KeysOfW1("clips.txt", 64, frames), folder); }},
      {"cached", [&] { return TimeCached(KeysOfW1("clips.txt", 64, frames), folder); }},
      {"mixed", [&] { return TimeW1(**gpu, "mixed_", KeysOfW1("mixed.txt", 8, frames), folder); }},
      {"w4", [&] { return TimeW4(folder); }},
      {"single_frames", [&] { return TimeSingleFrames(folder); }}};
  bool failed = false;
  for (const auto& [name, time] : parts) {
    const absl::Status status = only.empty() || only == name ? time() : absl::OkStatus();
    if (!status.ok()) std::cerr << name << ": " << status.message() << "\n";
    failed = failed || !status.ok();
  }
  return failed ? 1 : 0;
}

}  // namespace
}  // namespace framefeed::test

int main(int count, char** words) {
  return framefeed::test::TimeParts(
      count > 1 ? words[1] : ".", count > 2 ? std::atoi(words[2]) : 128, count > 3 ? words[3] : "");
}
