#include <chrono>
#include <thread>

#include "framefeed/bench/inputs.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/loader/loader.h"
#include "framefeed/loader/video_loader/video_loader.h"
#include "framefeed/pipeline/batch_transform.h"

namespace framefeed::bench {
namespace {

// An epoch of sixteen training clips from 340x256 videos, by wall time. The argument is the
// threads.
void Epochs(benchmark::State& state) {
  LoaderConfig config = ParseLoaderConfig(R"(
      dataset: {name: VideoClips, root: ., sampler: {name: Strided, num_frames: 16, stride: 4}}
      transforms: [{name: RandomCrop, size: 224}, VideoToTensor, {name: Normalize, mean: 0.45, std: 0.225}]
      prefetch_next_epoch: false
      batch_size: 4)",
                                          InputFolder(256, 16))
                            .value();
  config.set_threads(static_cast<int>(state.range(0)));
  Loader loader = Loader::Create(config).value();
  for ([[maybe_unused]] const auto iteration : state) {
    for (const auto epoch = loader.StartEpoch(); epoch->Next().value();) {
    }
  }
  Report(state, 16, int64_t{16} * 3 * 16 * 224 * 224 * 4);
}

BENCHMARK(Epochs)->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);

// Windows of 16 frames at a step of 4 over four such videos. The argument is the threads.
void Windows(benchmark::State& state) {
  LoaderConfig config = ParseLoaderConfig(R"(
      dataset: {name: VideoWindows, root: ., num_frames: 16, step: 4}
      transforms: [{name: CenterCrop, size: 224}]
      prefetch_next_epoch: false
      batch_size: 4)",
                                          InputFolder(256, 4))
                            .value();
  config.set_threads(static_cast<int>(state.range(0)));
  Loader loader = Loader::Create(config).value();
  for ([[maybe_unused]] const auto iteration : state) {
    for (const auto epoch = loader.StartEpoch(); epoch->Next().value();) {
    }
  }
  const int64_t windows = loader.table().size();
  Report(state, windows, windows * 3 * 16 * 224 * 224);
  state.counters["passes"] =
      benchmark::Counter(static_cast<double>(loader.stats().frames_decoded) / 1200,
                         benchmark::Counter::kAvgIterations);
}

BENCHMARK(Windows)->Arg(1)->Arg(2)->Arg(16)->UseRealTime()->Unit(benchmark::kMillisecond);

// Of its 800 samples, every hundredth takes 100 ms and the others 1 ms, without using a core.
class Uneven final : public Dataset, public Table {
 public:
  explicit Uneven(const FreeFormOptions&) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return 800; }
  std::string NameOf(int64_t index) const override { return absl::StrCat(index); }
  absl::StatusOr<Sample> Load(const Request& request) const override {
    std::this_thread::sleep_for(std::chrono::milliseconds(request.index % 100 == 50 ? 100 : 1));
    return Sample();
  }
};

FRAMEFEED_REGISTER(Dataset, "Uneven", Uneven, FreeFormOptions);

// The argument is prefetch_memory. With no thread ever idle, an epoch would take 0.4 s.
void SlowSamples(benchmark::State& state) {
  LoaderConfig config =
      ParseLoaderConfig("{dataset: Uneven, batch_size: 8, threads: 4, prefetch_next_epoch: false}")
          .value();
  config.set_prefetch_memory(static_cast<int>(state.range(0)));
  Loader loader = Loader::Create(config).value();
  for ([[maybe_unused]] const auto iteration : state) {
    for (const auto epoch = loader.StartEpoch(); epoch->Next().value();) {
    }
  }
  Report(state, 800, 800 * sizeof(int64_t));
}

BENCHMARK(SlowSamples)->Arg(0)->Arg(1024)->UseRealTime()->Unit(benchmark::kMillisecond);

constexpr std::chrono::milliseconds kSleep(50);

// Every sample takes as long, without using a core, as one from a distant server does.
class Sleeping final : public Dataset, public Table {
 public:
  explicit Sleeping(const FreeFormOptions&) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return 1 << 17; }
  std::string NameOf(int64_t index) const override { return absl::StrCat(index); }
  absl::StatusOr<SampleShape> ShapeOf(int64_t) const override { return SampleShape{{8, 8}}; }
  absl::StatusOr<Sample> Load(const Request&) const override {
    std::this_thread::sleep_for(kSleep);
    return Sample();
  }
};

FRAMEFEED_REGISTER(Dataset, "Sleeping", Sleeping, FreeFormOptions);

// The argument is the threads. `of_ideal` is the share of the rate at which none would be idle.
void ManyThreads(benchmark::State& state, const char* keys) {
  const auto threads = static_cast<int>(state.range(0));
  LoaderConfig config = ParseLoaderConfig(absl::StrCat("{dataset: Sleeping, ", keys, "}")).value();
  config.set_threads(threads);
  Loader loader = Loader::Create(config).value();
  const auto epoch = loader.StartEpoch();
  const auto take = [&](int64_t samples) {
    while (samples > 0) samples -= epoch->Next().value()->size();
  };
  take(int64_t{4} * threads);
  const int64_t samples = int64_t{16} * threads;
  for ([[maybe_unused]] const auto iteration : state) take(samples);
  Report(state, samples, samples * int64_t{sizeof(int64_t)});
  state.counters["of_ideal"] = {std::chrono::duration<double>(16 * kSleep).count(),
                                benchmark::Counter::kIsIterationInvariantRate};
}

BENCHMARK_CAPTURE(ManyThreads, Plain, "batch_size: 8")
    ->RangeMultiplier(4)
    ->Range(16, 256)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ManyThreads, Buckets,
                  "order: {name: Buckets, buckets: [{size: [8, 8], batch_size: 2}]}")
    ->RangeMultiplier(4)
    ->Range(16, 256)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

// On 32 float images of 224x224.
void MixUp(benchmark::State& state, const char* yaml) {
  const auto mix = Registry<BatchTransform>::Parse(yaml).value();
  Batch batch = {.tensors = {{"image", Tensor::Of(std::vector<float>(size_t{32} * 3 * 224 * 224),
                                                  {32, 3, 224, 224})},
                             {"label", Tensor::Of(std::vector<int64_t>(32), {32})}},
                 .meta = std::vector<Fields>(32),
                 .pictures = {{"image", {.layout = Layout::kCTHW, .size = {224, 224}}}},
                 .class_count = 1000};
  uint64_t seed = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    Check(mix->Apply(batch, Random(seed++)));
    batch.tensors.erase("soft_label");
  }
  Report(state, 32, batch.tensors.at("image").bytes());
}

BENCHMARK_CAPTURE(MixUp, Blend, "MixUp");
BENCHMARK_CAPTURE(MixUp, Cut, "{name: MixUp, alpha: 0, cutmix_alpha: 1}");

void VideoLoaderPass(benchmark::State& state, GridShuffle shuffle) {
  VideoLoader loader =
      VideoLoader::Create({InputVideo(256), InputVideo(256)},
                          {.batch_size = 8, .interval = 1, .shuffle = shuffle, .prefetch = 2})
          .value();
  for ([[maybe_unused]] const auto iteration : state) {
    for (loader.Reset(); loader.Next().value();) {
    }
  }
  Report(state, loader.size() * 8, loader.size() * 8 * 256 * 340 * 3);
}

BENCHMARK_CAPTURE(VideoLoaderPass, Interleaved, GridShuffle::kInterleave)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(VideoLoaderPass, Shuffled, GridShuffle::kAll)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace framefeed::bench
