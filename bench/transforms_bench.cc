#include <algorithm>

#include "framefeed/bench/inputs.h"
#include "framefeed/core/registry.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::bench {
namespace {

// Applies a transform to 16 RGB frames of 340x256 in memory, and renders the result.
void Apply(benchmark::State& state, const char* yaml) {
  const auto transform = Registry<Transform>::Parse(yaml).value();
  const Tensor clip = Tensor::Allocate(DType::kUint8, {16, 256, 340, 3}).value();
  std::ranges::generate(clip.values<uint8_t>(),
                        [random = Random(0)]() mutable { return random.Bits(); });
  const BufferPool pool(1);
  uint64_t seed = 0;
  int64_t bytes = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    Sample sample = {.fields = {{"video", PictureOf(clip, Layout::kTHWC, true).value()}}};
    Check(transform->Apply(sample, Random(seed++)));
    bytes = std::get<Picture>(sample.fields["video"]).Render(&pool).value().bytes();
  }
  Report(state, 16, bytes);
}

BENCHMARK_CAPTURE(Apply, Resize, "{name: Resize, size: 128}");
BENCHMARK_CAPTURE(Apply, CenterCrop, "{name: CenterCrop, size: 224}");
BENCHMARK_CAPTURE(Apply, RandomCrop, "{name: RandomCrop, size: 224}");
BENCHMARK_CAPTURE(Apply, RandomResizedCrop, "{name: RandomResizedCrop, size: 224}");
BENCHMARK_CAPTURE(Apply, RandomHorizontalFlip, "{name: RandomHorizontalFlip, p: 1}");
BENCHMARK_CAPTURE(Apply, VideoToTensor, "VideoToTensor");
BENCHMARK_CAPTURE(Apply, Normalize, "[VideoToTensor, {name: Normalize, mean: 0.45, std: 0.225}]");
BENCHMARK_CAPTURE(Apply, Compose,
                  "[{name: RandomResizedCrop, size: 224}, RandomHorizontalFlip, VideoToTensor, "
                  "{name: Normalize, mean: 0.45, std: 0.225}]");

}  // namespace
}  // namespace framefeed::bench
