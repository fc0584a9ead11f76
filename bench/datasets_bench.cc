#include <string>

#include "framefeed/bench/inputs.h"
#include "framefeed/core/json_text.h"
#include "framefeed/core/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/video_clips/video_list.h"

namespace framefeed::bench {
namespace {

void VideoClips(benchmark::State& state) {
  const auto dataset =
      Registry<Dataset>::Parse(
          absl::StrCat(
              "{name: VideoClips, sampler: {name: Strided, num_frames: 16, stride: 4}, root: ",
              JsonString(InputFolder(256, 1)), "}"))
          .value();
  uint64_t seed = 0;
  int64_t bytes = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    bytes = std::get<Picture>(dataset->Get(0, Random(seed++)).value().fields["video"])
                .Render()
                .value()
                .bytes();
  }
  Report(state, 1, bytes);
}

BENCHMARK(VideoClips);

void ParseList(benchmark::State& state) {
  std::string text = "path,label\n";
  for (int64_t i = 0; i < state.range(0); ++i)
    absl::StrAppend(&text, "train/part", i % 97, "/", i, ".mp4,", i % 400, "\n");
  for ([[maybe_unused]] const auto iteration : state)
    Check(internal::ParseVideoList(text, {}).status());
  Report(state, state.range(0), std::ssize(text));
}

BENCHMARK(ParseList)->Arg(100'000);

}  // namespace
}  // namespace framefeed::bench
