// What only the emulated GPU can show. The checks for any GPU are linked in too.

#include <set>

#include "framefeed/decode/video_reader.h"
#include "framefeed/loader/loader.h"
#include "framefeed/loader/video_loader/video_loader.h"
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
