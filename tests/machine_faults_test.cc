// Whichever allocation, open, read or thread start fails, a job gives its right result or that
// cause. The same objects and cache then give the right result.

#include "framefeed/core/machine_faults.h"

#include <functional>
#include <new>
#include <tuple>

#include "absl/strings/match.h"
#include "framefeed/core/text.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/loader/loader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/fault_injection.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

using Kind = Fault::Kind;
using Results = std::vector<Tensor>;
// It adds to results that have room, and allocates only within framefeed's calls.
using Job = std::function<absl::Status(Results&)>;
// Makes a job with new objects, and an index cache in a folder.
using JobMaker = std::function<Job(const std::string& cache)>;

absl::Status Keep(absl::StatusOr<Tensor> tensor, Results& results) {
  FF_RETURN_IF_ERROR(tensor.status());
  results.push_back(*std::move(tensor));
  return absl::OkStatus();
}

std::string BytesOfAll(const Results& results) {
  std::string bytes;
  for (const Tensor& tensor : results) bytes += BytesOf(tensor);
  return bytes;
}

absl::StatusOr<std::string> Attempt(const Job& job, Kind kind, int64_t failing_call) {
  Results results;
  results.reserve(64);
  absl::Status status;
  {
    const Fault fault(kind, failing_call);
    status = job(results);
  }
  FF_RETURN_IF_ERROR(status);
  return BytesOfAll(results);
}

bool NamesTheCause(const absl::Status& status, Kind kind) {
  const auto says = [&](std::string_view text) {
    return absl::StrContains(status.message(), text);
  };
  switch (kind) {
    case Kind::kAllocation:
      return says("memory") || says("threads");
    case Kind::kOpen:
      return says("not connected") || says("Too many open files");
    case Kind::kRead:
      return says("Input/output error");
    case Kind::kThreadStart:
      return says("threads");
  }
  return false;
}

void FailCallsOf(const JobMaker& make) {
  static int folders = 0;
  const auto new_cache = [] { return ScratchPath(absl::StrCat("cache", folders++)); };
  const std::string expected = Must(Attempt(make(new_cache()), Kind::kOpen, -1));
  Random random(SettingOr("FRAMEFEED_FIRST_SEED", 0));
  for (const Kind kind : {Kind::kAllocation, Kind::kOpen, Kind::kRead, Kind::kThreadStart}) {
    Must(Attempt(make(new_cache()), kind, -1));
    const int64_t calls = Fault::calls();
    const int64_t tries = std::min<int64_t>(calls, SettingOr("FRAMEFEED_SEEDS", 60));
    for (int64_t i = 0; i < tries; ++i) {
      const int64_t n = tries == calls ? i : random.Integer(0, calls - 1);
      SCOPED_TRACE(absl::StrCat("kind ", kind, ", call ", n, " of ", calls));
      const std::string cache = new_cache();
      const Job job = make(cache);
      const absl::StatusOr<std::string> struck = Attempt(job, kind, n);
      if (struck.ok()) {
        EXPECT_TRUE(*struck == expected);
      } else {
        EXPECT_TRUE(!BlamesTheFile(struck.status()) && NamesTheCause(struck.status(), kind))
            << struck.status();
      }
      for (const Job& again : {job, make(cache)}) {
        const absl::StatusOr<std::string> result = Attempt(again, kind, -1);
        EXPECT_TRUE(result.ok() && *result == expected) << "afterwards: " << result.status();
      }
    }
  }
}

std::string ClipWithSound(const std::string& name, std::string_view encoder) {
  return MakeClip(name, 20, absl::StrCat("-f lavfi -i sine=d=0.7 -g 8 -c:v ", encoder), "48x32");
}

TEST(MachineFaultsTest, VideoReaders) {
  const std::tuple<const char*, const char*, int> kinds[] = {{"a.mp4", "libx264", 1},
                                                             {"b.mkv", "libx265", 2},
                                                             {"c.avi", "libx264", 1},
                                                             {"d.webm", "libvpx-vp9", 2},
                                                             {"e.webm", "libvpx-vp9", 4}};
  for (const auto& [name, encoder, threads] : kinds) {
    SCOPED_TRACE(name);
    const std::string path = ClipWithSound(name, encoder);
    FailCallsOf([&](const std::string& cache) -> Job {
      const VideoReaderOptions options = {.threads = threads,
                                          .fault_tolerance = -1,
                                          .index_cache = std::make_shared<IndexCache>(cache)};
      const auto reader = std::make_shared<std::shared_ptr<VideoReader>>();
      return [=](Results& results) -> absl::Status {
        if (!*reader) {
          FF_ASSIGN_OR_RETURN(*reader, VideoReader::Open(path, options));
        }
        return Keep((*reader)->GetBatch(std::array<int64_t, 3>{2, 13, -1}), results);
      };
    });
  }
}

TEST(MachineFaultsTest, Sound) {
  const std::string path = ClipWithSound("sound.mp4", "libx264");
  FailCallsOf([&](const std::string&) -> Job {
    return [&](Results& results) {
      FF_ASSIGN_OR_RETURN(const AudioReader reader, AudioReader::Open(path, {.sample_rate = 8000}));
      return Keep(reader.Read(0.2, 0.5), results);
    };
  });
}

TEST(MachineFaultsTest, Images) {
  for (const char* name : {"a.jpg", "a.png", "a.tiff", "a.bmp", "a.webp"}) {
    SCOPED_TRACE(name);
    const std::string path = MakeClip(name, 1, "");
    FailCallsOf([&](const std::string&) -> Job {
      return [&](Results& results) { return Keep(ReadImage(path), results); };
    });
  }
}

absl::Status RunEpoch(Loader& loader, Results& results) {
  std::unique_ptr<Epoch> epoch;
  loader.SetEpoch(0);
  // It has no status to return.
  try {
    epoch = loader.StartEpoch();
  } catch (const std::bad_alloc&) {
    return internal::OutOfMemory();
  }
  while (true) {
    FF_ASSIGN_OR_RETURN(std::optional<Batch> batch, epoch->Next());
    if (!batch) return absl::OkStatus();
    for (auto& [key, tensor] : batch->tensors) results.push_back(std::move(tensor));
  }
}

TEST(MachineFaultsTest, LoadersListNoSoundFileAsBad) {
  for (const char* name : {"set/a/1.mp4", "set/a/2.mkv", "set/b/3.avi"})
    ClipWithSound(name, "libx264");
  for (const char* more : {"on_error: skip", "on_error: replace, pad: true"}) {
    FailCallsOf([&](const std::string& cache) -> Job {
      const std::string config =
          absl::StrCat("{dataset: {name: VideoClips, root: ", JsonString(ScratchPath("set")),
                       ", index_cache: ", JsonString(cache),
                       ", sampler: {name: Strided, num_frames: 2, stride: 5}}, transforms: [{name: "
                       "RandomCrop, size: 20}],"
                       " batch_size: 2, threads: 2, max_error_fraction: 1, ",
                       more, "}");
      const auto loader =
          std::make_shared<Loader>(Must(Loader::Create(Must(ParseLoaderConfig(config, "")))));
      loader->SetBadSampleHandler([](const BadSample& bad) { ADD_FAILURE() << bad.cause; });
      return [=](Results& results) { return RunEpoch(*loader, results); };
    });
  }
}

}  // namespace
}  // namespace framefeed::test
