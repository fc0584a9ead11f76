#include <malloc.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iostream>
#include <string_view>
#include <vector>

#include "framefeed/bench/inputs.h"
#include "framefeed/core/text.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/loader/loader.h"
#include "framefeed/tests/support/counting_source.h"
#include "framefeed/tests/support/fake_hub.h"
#include "framefeed/tests/support/fake_store.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/scratch.h"

// Work that is the same on every run, as lines of a name and a count. With --no-skipping, unwanted
// frames are decoded too.

static std::atomic<int64_t> allocations = 0;

// framefeed and FFmpeg allocate through these two. The standard operator delete calls free.
void* operator new(size_t bytes) {
  ++allocations;
  return std::malloc(bytes);
}

extern "C" int posix_memalign(void** memory, size_t alignment, size_t bytes) noexcept {
  ++allocations;
  *memory = memalign(alignment, bytes);
  return *memory ? 0 : ENOMEM;
}

namespace framefeed::bench {
namespace {

void CountRequest(std::string_view name, const std::string& path, int first, int stride, int count,
                  bool skip) {
  const auto source = std::make_shared<test::CountingSource>(OpenFile(path).value());
  const auto reader = VideoReader::Open(source, {.threads = 1, .skip_unwanted = skip}).value();
  std::vector<int64_t> frames;
  for (int k = 0; k < count; ++k) frames.push_back(first + k * stride);
  Check(reader->GetBatch(frames).status());
  std::cout << "frames_decoded/" << name << " " << reader->PacketsDecoded() << "\n";
  std::cout << "bytes_read/" << name << " " << source->bytes_read << "\n";
}

// In a second epoch, when pools and indexes are warm.
void CountAllocations(std::string_view name, const std::string& dataset) {
  const std::string config = "{threads: 1, prefetch_next_epoch: false, batch_size: 4, dataset: {" +
                             dataset +
                             "}, transforms: [{name: RandomResizedCrop, size: 224}, ImageToTensor, "
                             "{name: Normalize, mean: 0.4, std: 0.2}]}";
  Loader loader = Loader::Create(ParseLoaderConfig(config).value()).value();
  for (int pass = 0; pass < 2; ++pass) {
    allocations = 0;
    for (const auto epoch = loader.StartEpoch(); epoch->Next().value();) {
    }
  }
  std::cout << "allocations_per_batch/" << name << " " << allocations / loader.size() << "\n";
}

// The frames that an epoch decodes for one clip, and for several samples or views of it. It fails
// unless those are as many.
void CountSharing(std::string_view name, const std::string& dataset) {
  const auto frames_for = [&](std::string_view keys) {
    const std::string config = absl::StrCat(
        "{prefetch_next_epoch: false, batch_size: 4, dataset: {", dataset, "}, ", keys, "}");
    Loader loader = Loader::Create(ParseLoaderConfig(config).value()).value();
    for (const auto epoch = loader.StartEpoch(); epoch->Next().value();) {
    }
    return loader.stats().frames_decoded;
  };
  const int64_t alone = frames_for("");
  const std::pair<const char*, const char*> sharings[] = {
      {"repeats",
       "repeats: {count: 4, same_frames: true}, transforms: {name: RandomCrop, size: 99}"},
      {"spread_repeats", "repeats: {count: 3, same_frames: true, spread: true}"},
      {"views",
       "transforms: {name: Views, views: [{key: a, count: 4, transforms: {name: RandomResizedCrop, "
       "size: 64}}, "
       "{key: b, count: 2, transforms: {name: ColorJitterGeneral, contrast: 0.4}}]}"},
      {"output_keys", "transforms: {name: Resize, size: 64, output_key: small}"}};
  for (const auto& [sharing, keys] : sharings) {
    const int64_t frames = frames_for(keys);
    std::cout << "frames_decoded/" << name << "_" << sharing << " " << frames << "\n";
    if (frames != alone)
      Check(InvalidArgument(name, " with ", sharing, ": ", frames,
                            " frames are decoded instead of ", alone));
  }
}

// A second epoch with `cache`, and a later run. It fails if either decodes or reads anything.
void CountCached(std::string_view name, const std::string& dataset) {
  const std::string config =
      absl::StrCat("{threads: 1, prefetch_next_epoch: false, shuffle: true, dataset: {", dataset,
                   "}, cache: {folder: ", JsonString(test::ScratchPath("frames")), "}}");
  const auto run = [](Loader& loader) {
    for (const auto epoch = loader.StartEpoch(); epoch->Next().value();) {
    }
    return loader.stats();
  };
  Loader loader = Loader::Create(ParseLoaderConfig(config).value()).value();
  const LoaderStats first = run(loader);
  const LoaderStats second = run(loader);
  Loader later = Loader::Create(ParseLoaderConfig(config).value()).value();
  const LoaderStats other = run(later);
  const int64_t frames = second.frames_decoded - first.frames_decoded + other.frames_decoded;
  const int64_t bytes = second.bytes_read - first.bytes_read + other.bytes_read;
  std::cout << "frames_decoded/" << name << "_filling_the_cache " << first.frames_decoded << "\n";
  std::cout << "frames_decoded/" << name << "_from_the_cache " << frames << "\n";
  if (frames != 0 || bytes != 0)
    Check(InvalidArgument(name, " from the cache: ", frames, " frames are decoded, and ", bytes,
                          " bytes read"));
}

// All ranks' walks through windows that overlap. It fails if they decode more than `most_frames`.
void CountWindows(std::string_view name, const std::string& dataset, int ranks,
                  int64_t most_frames) {
  int64_t frames = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const std::string config = absl::StrCat(
        "{threads: 1, prefetch_next_epoch: false, evaluation: true, batch_size: 3, transforms: "
        "{name: CenterCrop, size: 8}, dataset: {",
        dataset, "}, world_size: ", ranks, ", rank: ", rank, "}");
    Loader loader = Loader::Create(ParseLoaderConfig(config).value()).value();
    for (const auto epoch = loader.StartEpoch(); epoch->Next().value();) {
    }
    frames += loader.stats().frames_decoded;
  }
  std::cout << "frames_decoded/" << name << " " << frames << "\n";
  if (frames > most_frames)
    Check(InvalidArgument(name, ": ", frames, " frames are decoded instead of ", most_frames));
}

constexpr int kSamples = 100;

// Writes NAME.tar among the scratch files, with `file` in each sample.
void WriteShard(std::string_view name, const std::string& file) {
  for (int i = 0; i < kSamples; ++i) {
    const std::string stem = absl::StrCat(name, "/", 1000 + i);
    test::WriteScratch(stem + std::filesystem::path(file).extension().string(),
                       test::Contents(file));
    test::WriteScratch(stem + ".cls", "1");
    test::WriteScratch(stem + ".txt", std::string(200, 'x'));
  }
  setenv("FOLDER", test::ScratchPath(name).c_str(), 1);
  if (std::system(R"(cd "$FOLDER" && tar --sort=name -cf "$FOLDER.tar" .)") != 0)
    Check(absl::InternalError("tar failed"));
}

// A shuffled epoch over a remote shard whose table is saved, with too little memory to hold its
// blocks. What `start_counting` resets then includes the opening of the shard.
void ReadIndexedShard(std::string_view url, std::string_view dataset,
                      const std::function<void()>& start_counting) {
  setenv("FRAMEFEED_REMOTE_CACHE_MB", "4", 1);
  const std::string config = absl::StrCat(
      "{threads: 1, prefetch_next_epoch: false, shuffle: true, dataset: {", dataset, ", shards: '",
      url, "', index_cache: ", JsonString(test::ScratchPath("cache")), "}}");
  Check(Loader::Create(ParseLoaderConfig(config).value()).status());
  start_counting();
  Loader loader = Loader::Create(ParseLoaderConfig(config).value()).value();
  for (const auto epoch = loader.StartEpoch(); epoch->Next().value();) {
  }
}

void CountRemoteShard(std::string_view name, const std::string& file, std::string_view dataset) {
  WriteShard(name, file);
  const test::FakeStore& store = test::FakeStore::Get();
  ReadIndexedShard(absl::StrCat("store://bucket/", name, ".tar"), dataset,
                   [&] { store.requests = store.bytes_sent = 0; });
  std::cout << "requests_per_100_samples/" << name << " " << store.requests << "\n";
  std::cout << "bytes_per_sample/" << name << " " << store.bytes_sent / kSamples << "\n";
}

// The hub limits the requests to itself, but not those to its CDN.
void CountHubShard(std::string_view name, const std::string& file, std::string_view dataset) {
  WriteShard(name, file);
  test::FakeHub& hub = test::FakeHub::Get();
  ReadIndexedShard(absl::StrCat("hf://datasets/owner/name/", name, ".tar"), dataset,
                   [&] { hub.hub_requests = hub.cdn_requests = hub.bytes_sent = 0; });
  std::cout << "requests_per_100_samples/" << name << "_to_the_hub " << hub.hub_requests << "\n";
  std::cout << "requests_per_100_samples/" << name << "_to_the_cdn " << hub.cdn_requests << "\n";
  std::cout << "bytes_per_sample/" << name << " " << hub.bytes_sent / kSamples << "\n";
}

void CountAll(bool skip) {
  // Fixed patterns of frames, and one encoder thread, keep the files alike on every machine.
  const auto clip = [](std::string_view name, std::string_view codec) {
    return test::MakeClip(name, 300, absl::StrCat("-threads 1 -g 100 -c:v ", codec), "320x180");
  };
  const std::string h264 = clip("videos/0.mp4", "libx264 -x264-params b-adapt=0:scenecut=0");
  const std::string hevc = clip("hevc.mp4",
                                "libx265 -preset ultrafast -x265-params "
                                "b-adapt=0:scenecut=0:pools=none:frame-threads=1:log-level=none");
  CountRequest("h264_clip", h264, 121, 4, 16, skip);
  CountRequest("h264_spread", h264, 0, 42, 8, skip);
  CountRequest("h264_one_frame", h264, 205, 1, 1, skip);
  CountRequest("h264_matroska_clip", test::Remux(h264, "h264.mkv"), 121, 4, 16, skip);
  CountRequest("hevc_clip", hevc, 121, 4, 16, skip);
  CountRequest("av1_clip", clip("av1.mp4", "libsvtav1 -preset 11 -svtav1-params lp=1"), 121, 4, 16,
               skip);
  for (int i = 1; i < 8; ++i) test::Remux(h264, absl::StrCat("videos/", i, ".mp4"));
  const std::pair<const char*, std::string> datasets[] = {
      {"clips", "name: VideoClips, sampler: {name: Strided, num_frames: 16, stride: 4}, root: " +
                    JsonString(test::ScratchPath("videos"))},
      {"images", "name: Images, root: " + JsonString(InputFrames(16) + "/JPEGImages")}};
  for (const auto& [name, dataset] : datasets) {
    CountAllocations(name, dataset);
    CountSharing(name, dataset);
  }
  CountCached("images", datasets[1].second);
  // Its frames come from all of the video, so one epoch touches every group of pictures.
  CountCached("clips", "name: VideoClips, sampler: {name: Segment, num_frames: 6}, root: " +
                           JsonString(test::ScratchPath("videos")));
  const std::string windows = "name: VideoWindows, num_frames: 16, step: 4, root: " +
                              JsonString(test::ScratchPath("videos"));
  CountWindows("windows", windows, /*ranks=*/1, /*most_frames=*/2400);
  CountWindows("windows_on_seven_ranks", windows, /*ranks=*/7, /*most_frames=*/2880);
  std::string rows = "path,start,end\n";
  for (int half = 0; half < 19; ++half)
    absl::StrAppend(&rows, "videos/0.mp4,", half / 2.0, ",", half / 2.0 + 1, "\n");
  CountWindows("rows_that_overlap",
               "name: VideoClips, sampler: {name: Uniform, num_frames: 30}, list: " +
                   JsonString(test::WriteScratch("rows.csv", rows)),
               /*ranks=*/1, /*most_frames=*/300);
  const std::string photo = test::MakeClip("noise.jpg", 1, "-vf noise=alls=40 -q:v 2", "500x375");
  CountRemoteShard("remote_images", photo, "name: Images");
  CountRemoteShard("remote_clips", h264,
                   "name: VideoClips, sampler: {name: Strided, num_frames: 2}");
  CountHubShard("hub_images", photo, "name: Images");
}

}  // namespace
}  // namespace framefeed::bench

int main(int count, char** words) {
  framefeed::bench::CountAll(count < 2 || std::string_view(words[1]) != "--no-skipping");
}
