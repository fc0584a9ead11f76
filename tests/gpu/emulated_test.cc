// What only the emulated GPU can show. The checks for any GPU are linked in too.

#include <filesystem>
#include <fstream>
#include <set>

#include "framefeed/decode/video_reader.h"
#include "framefeed/loader/loader.h"
#include "framefeed/loader/video_loader/video_loader.h"
#include "framefeed/render/render.h"
#include "framefeed/tests/gpu/emulated_gpu.h"
#include "framefeed/tests/gpu/on_gpu.h"

namespace framefeed::test {
namespace {

Loader LoaderOf(std::string_view keys) {
  return Must(Loader::Create(Must(ParseLoaderConfig(
      absl::StrCat("{device: cuda, transforms: [{name: RandomResizedCrop, size: 16}], ", keys, "}"),
      Input("")))));
}

int Drain(Loader& loader) {
  int batches = 0;
  for (const auto epoch = loader.StartEpoch(); Must(epoch->Next());) ++batches;
  return batches;
}

TEST(EmulatedTest, IsThereSoThatNothingSkips) { EXPECT_TRUE(internal::Gpu::Of(kCuda).ok()); }

TEST(EmulatedTest, ABatchTakesOneLaunchAndOneCallOfNvjpeg) {
  EmulatedGpu& gpu = EmulatedGpu::At(0);
  Loader loader = LoaderOf(
      "threads: 2, batch_size: 2, prefetch_next_epoch: false, "
      "dataset: {name: Images, list: images.txt}");
  gpu.launches = gpu.jpeg_batches = 0;
  EXPECT_EQ(Drain(loader), 2);
  EXPECT_EQ(gpu.launches, 2);
  EXPECT_EQ(gpu.jpeg_batches, 2);
}

TEST(EmulatedTest, AJpegThatNvjpegRefusesGoesToTheCpuAlone) {
  EmulatedGpu& gpu = EmulatedGpu::At(0);
  Loader loader = LoaderOf("threads: 2, batch_size: 4, dataset: {name: Images, list: images.txt}");
  gpu.refused_jpeg = Contents(Input("images/422.jpg"));
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(Drain(loader) + Drain(loader), 2);
  gpu.refused_jpeg.clear();
  EXPECT_EQ(::testing::internal::GetCapturedStderr(),
            absl::StrCat("framefeed: warning: ", Input("images/422.jpg"),
                         " is decoded on the CPU, as are others like it: nvJPEG does not take this "
                         "kind of JPEG\n"));
  EXPECT_EQ(loader.stats().frames_decoded_on_gpu, 6);
  EXPECT_EQ(loader.stats().frames_decoded_on_cpu, 2);
}

TEST(EmulatedTest, DecodersAndMemoryAreUsedAgain) {
  EmulatedGpu& gpu = EmulatedGpu::At(0);
  std::atomic<int64_t>& setups = Must(internal::Gpu::Of(kCuda))->nvdec_setups;
  const auto read = [&](const char* name) {
    Must(Must(VideoReader::Open(Input(name), {.width = 8, .height = 8, .device = kCuda}))->Get(17));
  };
  for (const char* name : {"h264.mp4", "hevc.mp4", "vp9.webm"}) {
    read(name);
    setups = gpu.allocations = 0;
    read(name);
    EXPECT_EQ(setups, 0) << name;
    EXPECT_EQ(gpu.allocations, 0) << name;
  }
  read("rotated.mp4");  // Another file with the first one's headers.
  EXPECT_EQ(setups, 0);
}

TEST(EmulatedTest, WithoutAJpegEngineTheCpuDecodes) {
  EmulatedGpu::At(0).has_jpeg_engine = false;
  Loader loader = LoaderOf("batch_size: 4, dataset: {name: Images, list: images.txt}");
  ::testing::internal::CaptureStderr();
  Drain(loader);
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("has no JPEG engine"));
  EXPECT_EQ(loader.stats().frames_decoded_on_gpu, 0);
  EXPECT_EQ(loader.stats().frames_decoded_on_cpu, 4);
  EmulatedGpu::At(0).has_jpeg_engine = true;
}

// Two batches of 64 clips, which share no decode, as each row spells the path in its own way.
std::string ManyClips() {
  const std::string list = ::testing::TempDir() + "many_clips.txt";
  std::ofstream rows(list);
  std::string folder = std::filesystem::absolute(Input(""));
  for (int row = 0; row < 128; ++row) rows << folder.append("./") << "wide.mp4\n";
  return absl::StrCat("threads: 64, batch_size: 64, prefetch_next_epoch: false, ",
                      "dataset: {name: VideoClips, list: '", list,
                      "', sampler: {name: Strided, num_frames: 4}}");
}

TEST(EmulatedTest, BatchesOf64OnAsManyThreadsSoonAllocateNothing) {
  EmulatedGpu& emulated = EmulatedGpu::At(0);
  internal::Gpu& gpu = *Must(internal::Gpu::Of(kCuda));
  Must(gpu.FreeIdleMemory());
  gpu.nvdec_setups = emulated.frees = 0;
  Loader loader = LoaderOf(ManyClips());
  // Chance decides in which epoch the threads first hold the most that they can.
  int quiet_epochs = 0;
  for (int epoch = 0; epoch < 30 && quiet_epochs < 2; ++epoch) {
    emulated.allocations = 0;
    ASSERT_EQ(Drain(loader), 2);
    quiet_epochs = emulated.allocations == 0 ? quiet_epochs + 1 : 0;
  }
  EXPECT_EQ(quiet_epochs, 2);
  EXPECT_EQ(emulated.frees, 0);
  EXPECT_EQ(loader.stats().frames_decoded_on_cpu, 0);
  EXPECT_LE(gpu.nvdec_setups, 2 * internal::NvdecPool::kDecodersPerEngine);
}

TEST(EmulatedTest, AClipWaitsForItsBatchAtItsFinalSize) {
  internal::Gpu& gpu = *Must(internal::Gpu::Of(kCuda));
  const auto bytes_held = [&](bool for_batch) {
    const auto reader = Must(VideoReader::Open(Input("wide.mp4"), {.device = kCuda}));
    Picture clip = Must(reader->Defer(std::vector<int64_t>{1, 2, 3, 4}));
    clip.Crop({0, 0, 16, 16});
    internal::StagedPicture staged;
    const internal::RenderJob job = {.picture = &clip, .staged = &staged};
    Must(internal::Render({&job, 1}, {.gpu = &gpu, .for_batch = for_batch}));
    const int64_t idle = gpu.device_memory().idle_bytes();
    staged = {};
    return gpu.device_memory().idle_bytes() - idle;
  };
  Must(gpu.FreeIdleMemory());
  // A frame takes three of the pool's least buffers. A result takes one, as do a job's tables.
  EXPECT_EQ(bytes_held(false), (4 * 3 + 1) * (64 << 10));
  EXPECT_EQ(bytes_held(true), (4 + 2) * (64 << 10));
}

TEST(EmulatedTest, APoolKeepsWhatItsUserNeedsUntilThatHasFinished) {
  EmulatedGpu& gpu = EmulatedGpu::At(0);
  internal::GpuPool pool(gpu, EmulatedGpu::Memory::kDevice, /*spare_bytes=*/1 << 20);
  const auto use = [&](int count, int64_t bytes) {
    std::vector<std::shared_ptr<void>> held(count);
    for (auto& buffer : held) buffer = Must(pool.Acquire(bytes));
  };
  for (int round = 0; round < 3; ++round) {
    use(16, 256 << 10);
    use(4, 1 << 20);
    use(4, 700 << 10);
  }
  EXPECT_EQ(pool.allocations(), 16 + 4);
  // Sizes that are no longer used give way.
  for (const int mebibytes : {2, 4, 8}) use(8 / mebibytes, mebibytes << 20);
  EXPECT_LE(pool.idle_bytes(), 3 * (8 << 20));
  Must(pool.Shrink());
  EXPECT_LE(pool.idle_bytes(), 1 << 20);
}

TEST(EmulatedTest, ALackOfMemoryIsNoBadSample) {
  Must(Must(internal::Gpu::Of(kCuda))->FreeIdleMemory());
  EmulatedGpu::At(0).has_memory = [] { return false; };
  {
    Loader loader = LoaderOf(
        "on_error: skip, max_error_fraction: 1, dataset: {name: Images, list: images.txt}");
    const absl::Status status = loader.StartEpoch()->Next().status();
    EXPECT_TRUE(Fails(status, kLimit, "CUDA is out of memory"));
    EXPECT_TRUE(HasMark(status, internal::Mark::kNoMemory));
    EXPECT_EQ(loader.stats().bad_samples, 0);
  }
  EmulatedGpu::At(0).has_memory = nullptr;
}

TEST(EmulatedTest, AnArrayTakenOnOneStreamMayBeUsedOnTheDefaultOne) {
  EmulatedGpu& gpu = EmulatedGpu::At(0);
  const auto filled = [](float value) {
    return Must(ToDevice(Tensor::Of(std::vector<float>(1 << 18, value), {1 << 18}), kCuda));
  };
  Must(Must(internal::Gpu::Of(kCuda))->FreeIdleMemory());
  int prefetcher = 0;
  float seen = 0;
  std::optional<Tensor> first = filled(1);
  const void* const address = first->data();
  Must(internal::GpuPool::NoteVisitor(first->owner(), &prefetcher));
  Must(gpu.Copy(internal::RowCopy::Flat(&seen, address, sizeof(seen)), internal::DefaultStream()));
  first.reset();
  const Tensor second = filled(2);
  Must(internal::GpuPool::NoteVisitor(second.owner(), &prefetcher));

  EXPECT_EQ(filled(3).data(), address);
  Must(gpu.Finish(internal::DefaultStream()));
  EXPECT_EQ(seen, 1);
}

TEST(EmulatedTest, MemoryWaitsForTheStreamThatStillReadsIt) {
  for (const bool recorded : {true, false}) {
    // Of a size that nothing else has used, so that the next tensor gets its memory.
    const auto filled = [&](float value) {
      return Must(ToDevice(Tensor::Of(std::vector<float>(recorded ? 3 << 20 : 5 << 20, value),
                                      {recorded ? 3 << 20 : 5 << 20}),
                           kCuda));
    };
    int consumer = 0;
    float seen = 0;
    {
      const Tensor tensor = filled(1);
      if (recorded) RecordStream(tensor.Rows(1, 1), &consumer);
      Must(EmulatedGpu::At(0).Copy(internal::RowCopy::Flat(&seen, tensor.data(), sizeof(seen)),
                                   &consumer));
    }
    filled(2);
    Must(EmulatedGpu::At(0).Finish(&consumer));
    EXPECT_EQ(seen, recorded ? 1 : 2);
  }
}

TEST(EmulatedTest, AConsumersStreamIsUsedOnlyWhileItIsHandedOver) {
  EmulatedGpu& gpu = EmulatedGpu::At(0);
  const auto filled = [](float value) {
    return Must(ToDevice(Tensor::Of(std::vector<float>(7 << 18, value), {7 << 18}), kCuda));
  };
  int consumer = 0;
  float seen = 0;
  std::optional<Tensor> first = filled(1);
  const void* const address = first->data();
  Must(internal::GpuPool::NoteVisitor(first->owner(), &consumer));
  Must(gpu.Copy(internal::RowCopy::Flat(&seen, first->data(), sizeof(seen)), &consumer));

  gpu.destroyed_stream = &consumer;
  first.reset();
  const Tensor second = filled(2);
  EXPECT_NE(second.data(), address);
  gpu.destroyed_stream = nullptr;

  // With the stream at hand again, the first one's memory can wait for it.
  Must(internal::GpuPool::NoteVisitor(second.owner(), &consumer));
  EXPECT_EQ(filled(3).data(), address);
  EXPECT_EQ(seen, 1);
}

TEST(EmulatedTest, AFailingDeviceIsNoBadSample) {
  Loader loader =
      LoaderOf("on_error: skip, max_error_fraction: 1, dataset: {name: Images, list: images.txt}");
  EmulatedGpu::At(0).broken = true;
  EXPECT_TRUE(Fails(loader.StartEpoch()->Next(), absl::StatusCode::kAborted, "the launch failed"));
  EmulatedGpu::At(0).broken = false;
  EXPECT_EQ(loader.stats().bad_samples, 0);
}

TEST(EmulatedTest, VideoLoaderSharesItsVideosBetweenDevices) {
  const std::vector<std::string> paths = {Input("h264.mp4"), Input("hevc.mp4"), Input("vp9.webm")};
  VideoLoaderOptions options = {.batch_size = 2,
                                .interval = 4,
                                .shuffle = GridShuffle::kInterleave,
                                .prefetch = 3,
                                .reader = {.width = 20, .height = 10}};
  VideoLoader expected = Must(VideoLoader::Create(paths, options));
  options.devices = {kCuda, {Device::Kind::kCuda, 1}};
  VideoLoader loader = Must(VideoLoader::Create(paths, options));
  std::set<std::pair<int64_t, int>> places;
  while (const auto batch = Must(loader.Next())) {
    const VideoLoader::Batch reference = Must(expected.Next()).value();
    EXPECT_EQ(BytesOf(batch->indices), BytesOf(reference.indices));
    EXPECT_LE(GapBetween(batch->frames, reference.frames).max, 1);
    places.emplace(batch->indices.values<int64_t>()[0], batch->frames.device().index);
  }
  EXPECT_THAT(places, ElementsAre(std::pair(0, 0), std::pair(1, 1), std::pair(2, 0)));
}

}  // namespace
}  // namespace framefeed::test
