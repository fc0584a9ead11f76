#include <filesystem>
#include <vector>

#include "framefeed/bench/inputs.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/clip_reader.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::bench {
namespace {

// The container decides the index: MP4 has a table, Matroska needs a scan, and AVI a decode.
void Open(benchmark::State& state, const char* name, bool saved) {
  const std::string path = test::Remux(InputVideo(720), name);
  VideoReaderOptions options;
  if (saved) options.index_cache = std::make_shared<IndexCache>(test::ScratchPath("indexes"), 0);
  if (saved) Check(VideoReader::Open(path, options).status());
  for ([[maybe_unused]] const auto iteration : state)
    Check(VideoReader::Open(path, options).status());
  Report(state, 1, static_cast<int64_t>(std::filesystem::file_size(path)));
}

BENCHMARK_CAPTURE(Open, Table, "open.mp4", false);
BENCHMARK_CAPTURE(Open, Scan, "open.mkv", false);
BENCHMARK_CAPTURE(Open, Decode, "open.avi", false);
BENCHMARK_CAPTURE(Open, Saved, "open.avi", true);

void ReadClip(benchmark::State& state, bool skip) {
  const std::string path = InputVideo(720);
  std::vector<int64_t> frames;
  for (int k = 0; k < 16; ++k) frames.push_back(100 + 4 * k);
  for ([[maybe_unused]] const auto iteration : state) {
    const auto reader =
        VideoReader::Open(path, {.width = 224, .height = 224, .threads = 1, .skip_unwanted = skip})
            .value();
    Check(reader->GetBatch(frames).status());
    state.counters["packets_decoded"] = static_cast<double>(reader->PacketsDecoded());
  }
  Report(state, 16, int64_t{16} * 224 * 224 * 3);
}

BENCHMARK_CAPTURE(ReadClip, Skipping, true);
BENCHMARK_CAPTURE(ReadClip, NoSkipping, false);

void ConsecutiveClips(benchmark::State& state) {
  const std::string path = InputVideo(256);
  for ([[maybe_unused]] const auto iteration : state) {
    const ClipReader clips =
        ClipReader::Create(VideoReader::Open(path, {.threads = 1}).value(), 8, "2").value();
    for (int64_t i = 0; i < clips.size(); ++i) Check(clips.Get(i).status());
  }
  Report(state, 5, int64_t{5} * 8 * 256 * 340 * 3);
}

BENCHMARK(ConsecutiveClips);

// Two seconds from the middle of a minute of stereo AAC, as 16 kHz mono.
void AudioSpan(benchmark::State& state) {
  const std::string path = test::ScratchPath("sound.m4a");
  if (!std::filesystem::exists(path))
    test::Ffmpeg("-f lavfi -i anoisesrc=d=60:r=44100", "", "-ac 2", path);
  for ([[maybe_unused]] const auto iteration : state) {
    Check(AudioReader::Open(path, {.sample_rate = 16000}).value().Read(30, 32).status());
  }
  Report(state, 32000, 32000 * sizeof(float));
}

BENCHMARK(AudioSpan);

}  // namespace
}  // namespace framefeed::bench
