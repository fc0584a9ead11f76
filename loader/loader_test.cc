#include "framefeed/loader/loader.h"

#include <atomic>
#include <chrono>
#include <set>
#include <thread>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

// A dataset of numbers whose behaviour each test chooses.
std::function<absl::Status(int64_t, Sample&)> hook;
std::atomic<int> samples_started;

struct Numbers : Dataset, Table {
  explicit Numbers(const FreeFormOptions&) {}
  const Table& table() const override { return *this; }
  int64_t size() const override { return 40; }
  std::string NameOf(int64_t index) const override { return absl::StrCat("file", index); }
  absl::StatusOr<Sample> Load(const Request& request) const override {
    ++samples_started;
    Sample sample = {.fields = {{"draw", Random(request.frames_random).Real()}}};
    if (own_hook) FF_RETURN_IF_ERROR(own_hook(request.index, sample));
    return sample;
  }

  // A loader may still be prefetching when the test makes another.
  decltype(hook) own_hook = hook;
};

FRAMEFEED_REGISTER(Dataset, "Numbers", Numbers, FreeFormOptions);

Loader Make(std::string_view options, decltype(hook) behaviour = nullptr) {
  hook = std::move(behaviour);
  samples_started = 0;
  return Must(
      Loader::Create(Must(ParseLoaderConfig(absl::StrCat("{dataset: Numbers, ", options, "}")))));
}

absl::StatusOr<std::vector<Batch>> Drain(Epoch& epoch) {
  for (std::vector<Batch> batches;;) {
    FF_ASSIGN_OR_RETURN(std::optional<Batch> batch, epoch.Next());
    if (!batch) return batches;
    batches.push_back(*std::move(batch));
  }
}

template <typename T = int64_t>
std::vector<T> NextEpoch(Loader& loader, const std::string& key = "index") {
  std::vector<T> all;
  for (const Batch& batch : Must(Drain(*loader.StartEpoch())))
    std::ranges::copy(batch.tensors.at(key).values<T>(), std::back_inserter(all));
  return all;
}

absl::Status SevenIsBad(int64_t index, Sample&) {
  return index == 7 ? DataLoss("scratched") : absl::OkStatus();
}

TEST(LoaderTest, VideoBatchesAreTheSameBytesForAnyThreadCountAndAreNeverOverwritten) {
  for (int i = 0; i < 9; ++i)
    MakeClip(absl::StrCat("videos/", i % 2, "/", i, i % 3 ? ".mp4" : ".mkv"), 30 + i);
  // One fails on opening, and one only when its frames are rendered.
  WriteScratch("videos/0/empty.mp4", "");
  Ffmpeg("", ScratchPath("videos/1/1.mp4"), "-c copy -bsf:v noise=amount=gt(n\\,0)",
         ScratchPath("videos/1/noisy.mp4"));
  for (const char* on_error : {"replace", "skip"}) {
    std::set<std::string> outcomes;
    for (const int threads : {1, 2, 5}) {
      Loader loader = Must(Loader::Create(
          Must(ParseLoaderConfig(absl::StrCat(R"(
          dataset: {name: VideoClips, root: videos, sampler: {name: Strided, num_frames: 4, stride: 3}}
          transforms: [{name: RandomResizedCrop, size: 48}, RandomHorizontalFlip, VideoToTensor]
          batch_size: 2
          shuffle: true
          max_error_fraction: 0.2
          threads: )",
                                              threads, "\n          on_error: ", on_error),
                                 ScratchPath("")))));
      std::string outcome;
      loader.SetBadSampleHandler([&](const BadSample& bad) { outcome += bad.cause.message(); });
      for (int epoch = 0; epoch < 2; ++epoch) {
        // With one thread each batch is read at once; otherwise all are kept until the end.
        const auto read = [&](const Batch& batch, std::string& bytes) {
          for (const auto& [key, tensor] : batch.tensors) bytes += BytesOf(tensor);
        };
        std::string bytes;
        const auto running = loader.StartEpoch();
        while (const auto batch = threads == 1 ? Must(running->Next()) : std::nullopt)
          read(*batch, bytes);
        for (const Batch& batch : Must(Drain(*running))) read(batch, bytes);
        outcome += bytes;
      }
      EXPECT_NE(outcome.find("empty.mp4: the file is empty"), std::string::npos);
      EXPECT_NE(outcome.find("noisy.mp4: frame"), std::string::npos);
      outcomes.insert(outcome);
    }
    EXPECT_EQ(outcomes.size(), 1) << on_error;
  }
}

TEST(LoaderTest, EachPassIsTheNextEpochEvenAfterABreak) {
  Loader loader = Make("batch_size: 16, shuffle: true");
  EXPECT_EQ(loader.size(), 3);
  const std::vector<int64_t> first = NextEpoch(loader);
  const std::vector<int64_t> second = NextEpoch(loader);
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), 40);
  EXPECT_NE(first, second);
  loader.SetEpoch(0);
  Must(loader.StartEpoch()->Next());
  EXPECT_EQ(NextEpoch(loader), second);
  Loader whole = Make("batch_size: 16, drop_last: true");
  EXPECT_EQ(NextEpoch(whole).size(), 32);
}

TEST(LoaderTest, RanksShareOneOrderAndItsDraws) {
  Loader alone = Make("shuffle: true");
  const std::vector<double> all = NextEpoch<double>(alone, "draw");
  for (int rank = 0; rank < 3; ++rank) {
    Loader loader = Make(absl::StrCat("shuffle: true, batch_size: 4, world_size: 3, rank: ", rank));
    const std::vector<double> mine = NextEpoch<double>(loader, "draw");
    ASSERT_EQ(mine.size(), 14);
    for (size_t i = 0; i < 13; ++i) EXPECT_EQ(mine[i], all[3 * i + rank]);
  }
}

TEST(LoaderTest, ResumesWithoutLoadingWhatItSkips) {
  Loader loader = Make("shuffle: true, batch_size: 8");
  loader.SetEpoch(3);
  const std::vector<double> all = NextEpoch<double>(loader, "draw");
  EXPECT_EQ(loader.SaveState().epoch, 4);
  loader.SetEpoch(3);
  Must(loader.StartEpoch()->Next());
  const LoaderState state = loader.SaveState();
  Loader resumed = Make("shuffle: true, batch_size: 8");
  Must(resumed.RestoreState(state));
  resumed.SetEpoch(3);
  EXPECT_EQ(NextEpoch<double>(resumed, "draw"), std::vector(all.begin() + 8, all.end()));
  EXPECT_EQ(samples_started, 32);
  EXPECT_TRUE(
      Fails(Make("shuffle: true, seed: 1").RestoreState(state), kInvalid, "another dataset"));
}

TEST(LoaderTest, OnError) {
  const auto failing = Make("batch_size: 4", SevenIsBad).StartEpoch();
  EXPECT_TRUE(failing->Next().ok());
  EXPECT_TRUE(Fails(failing->Next(), kDataLoss, "file7: scratched"));
  for (const bool skip : {true, false}) {
    Loader loader =
        Make(absl::StrCat("batch_size: 3, on_error: ", skip ? "skip" : "replace"), SevenIsBad);
    std::vector<std::string> reported;
    loader.SetBadSampleHandler([&](const BadSample& bad) { reported.push_back(bad.name); });
    std::vector<int64_t> indices = NextEpoch(loader);
    EXPECT_THAT(reported, ElementsAre("file7"));
    ASSERT_EQ(indices.size(), skip ? 39 : 40);
    EXPECT_EQ(std::ranges::count(indices, 7), 0);
    EXPECT_EQ(indices[skip ? 7 : 8], 8);
  }
}

TEST(LoaderTest, TooManyBadSamplesOrAFailingDiskEndTheRun) {
  const auto with = [](int64_t bad, const absl::Status& error) {
    return Drain(*Make("on_error: replace", [=](int64_t i, Sample&) {
                    return i < bad ? error : absl::OkStatus();
                  }).StartEpoch());
  };
  EXPECT_TRUE(with(2, DataLoss("x")).ok());
  EXPECT_TRUE(Fails(with(3, DataLoss("x")), kLimit,
                    "max_error_fraction (0.05) allows; the last is file2: x"));
  EXPECT_TRUE(Fails(with(40, DataLoss("x")), kDataLoss, "replacements were bad too"));
  EXPECT_TRUE(Fails(with(1, absl::UnavailableError("x")), absl::StatusCode::kUnavailable, "file0"));
}

TEST(LoaderTest, UnequalSizesAreAnErrorButBoxesStayPerSample) {
  const auto labelled = [](int64_t index, Sample& sample) {
    sample.fields["labels"] = Tensor::Of(std::vector<int64_t>(index), {index});
    if (index >= 2) return absl::OkStatus();
    sample.fields["labels"] =
        Rows{{"image", "objects", {.objects = true}}, std::get<Tensor>(sample.fields["labels"])};
    sample.fields["boxes"] = Boxes{"image", std::vector<std::array<float, 4>>(index), "objects"};
    return absl::OkStatus();
  };
  const auto epoch = Make("batch_size: 2", labelled).StartEpoch();
  EXPECT_THAT(std::get<Tensor>(Must(epoch->Next())->lists.at("boxes")[1]).shape(),
              ElementsAre(1, 4));
  EXPECT_TRUE(Fails(epoch->Next(), kInvalid, "int64 (2) for file2 but int64 (3) for file3"));
}

TEST(LoaderTest, PrefetchIsBounded) {
  const auto epoch = Make("batch_size: 4, prefetch: 2, threads: 3").StartEpoch();
  Must(epoch->Next());
  while (samples_started < 12) std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(samples_started, 12);
}

TEST(LoaderTest, WaitingCanBeInterruptedAndShutdownInterruptsTheWorkers) {
  static std::atomic<int> interrupted = 0;
  auto epoch = Make("threads: 2", [](int64_t, Sample&) {
                 while (CheckInterrupt().ok()) std::this_thread::yield();
                 ++interrupted;
                 return CheckInterrupt();
               }).StartEpoch();
  const InterruptScope scope([] { return samples_started == 2; });
  EXPECT_TRUE(absl::IsCancelled(epoch->Next().status()));
  epoch.reset();
  EXPECT_EQ(interrupted, 2);
}

}  // namespace
}  // namespace framefeed::test
