#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <numeric>
#include <vector>

#include "framefeed/bench/baseline.h"
#include "framefeed/bench/inputs.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/render_pass.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::bench {
namespace {

// The headline workloads beside the baseline. Each round times both on the same frames, in
// alternating order, by process CPU time and with opening included. `speedup` is the median of the
// rounds' ratios, and `target` is what it should reach.

template <typename T>
using Work = std::function<std::span<const T>(int round)>;

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

template <typename T>
void Race(benchmark::State& state, double target, int64_t frames, int64_t frame_bytes, Work<T> ours,
          Work<T> theirs) {
  const Work<T> contenders[] = {std::move(ours), std::move(theirs)};
  std::vector<double> seconds[2];
  std::vector<double> ratios;
  std::span<const T> results[2];
  int round = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    for (const int who : {round % 2, 1 - round % 2}) {
      const std::clock_t start = std::clock();
      results[who] = contenders[who](round);
      seconds[who].push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    state.SetIterationTime(seconds[0].back());
    ratios.push_back(seconds[1].back() / seconds[0].back());
    ++round;
  }
  // The baseline neither antialiases nor honours colour tags, so they agree only roughly.
  const double level = std::is_same_v<T, float> ? 1 / (255 * 0.226) : 1;
  double difference = results[0].size() == results[1].size() ? 0 : INFINITY;
  for (size_t i = 0; i < results[0].size() && std::isfinite(difference); ++i) {
    difference +=
        std::abs(results[0][i] - results[1][i]) / level / static_cast<double>(results[0].size());
  }
  if (difference > 16)
    throw std::runtime_error(absl::StrCat("the results differ by ", difference, " levels"));
  state.counters["framefeed_ms"] = 1000 * Median(seconds[0]);
  state.counters["baseline_ms"] = 1000 * Median(seconds[1]);
  state.counters["speedup"] = Median(ratios);
  if (state.range(0) == 720) state.counters["target"] = target;
  Report(state, frames, frames * frame_bytes);
}

Rect WholeFrame(const std::string& path) {
  const Size size = VideoReader::Open(path).value()->frame_size();
  return {0, 0, size.height, size.width};
}

// 16 frames at stride 4, short side 256, crop 224, normalised float.
void W1(benchmark::State& state) {
  const std::string path = InputVideo(state.range(0));
  const Rect whole = WholeFrame(path);
  const int side = whole.height * 224 / 256;
  const auto frames = [](int round) {
    std::vector<int64_t> clip;
    // The rounds' starts are spread evenly over the video.
    for (int k = 0; k < 16; ++k) clip.push_back((120 + 148 * round) % 240 + 4 * k);
    return clip;
  };
  const auto transform =
      Registry<Transform>::Parse(
          R"([{name: Resize, size: 256}, {name: CenterCrop, size: 224}, VideoToTensor,
      {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}])")
          .value();
  const Tensor output = Tensor::Allocate(DType::kFloat32, {3, 16, 224, 224}).value();
  Baseline baseline;
  Race<float>(
      state, 1.45, 16, output.bytes() / 16,
      [&](int round) {
        Sample sample;
        sample.fields["video"] =
            VideoReader::Open(path, {.threads = 1}).value()->Defer(frames(round)).value();
        Check(transform->Apply(sample, Random(0)));
        internal::RenderPass pass;
        pass.Add(std::get<Picture>(sample.fields["video"]), output.data());
        Check(pass.Run());
        return output.values<const float>();
      },
      [&](int round) {
        baseline.Read(path, frames(round),
                      {(whole.height - side) / 2, (whole.width - side) / 2, side, side},
                      {224, 224});
        return baseline.Normalize();
      });
}

// Frames spread over the video, as 224x224 uint8.
void W2(benchmark::State& state) {
  const std::string path = InputVideo(state.range(0));
  const Rect whole = WholeFrame(path);
  std::vector<int64_t> frames;
  for (int64_t k = 0; k < state.range(1); ++k) frames.push_back(k * 299 / (state.range(1) - 1));
  Tensor output;
  Baseline baseline;
  Race<uint8_t>(
      state, 1.45, state.range(1), int64_t{3} * 224 * 224,
      [&](int) {
        output = VideoReader::Open(path, {.width = 224, .height = 224, .threads = 1})
                     .value()
                     ->GetBatch(frames)
                     .value();
        return output.values<const uint8_t>();
      },
      [&](int) { return baseline.Read(path, frames, whole, {224, 224}); });
}

// Every frame in turn, as full-size RGB.
void W3(benchmark::State& state) {
  const std::string path = InputVideo(state.range(0));
  const Rect whole = WholeFrame(path);
  std::vector<int64_t> frames(300);
  std::iota(frames.begin(), frames.end(), 0);
  Tensor last;
  Baseline baseline;
  Race<uint8_t>(
      state, 1 / 1.1, 300, int64_t{3} * whole.height * whole.width,
      [&](int) {
        const auto reader = VideoReader::Open(path, {.threads = 1}).value();
        while (std::optional<Tensor> frame = reader->Next().value()) last = *std::move(frame);
        return last.values<const uint8_t>();
      },
      [&](int) { return baseline.Read(path, frames, whole, whole.size(), /*keep_all=*/false); });
}

BENCHMARK(W1)->ArgsProduct({{256, 720, 1080}})->UseManualTime()->Unit(benchmark::kMillisecond);
BENCHMARK(W2)
    ->ArgsProduct({{256, 720, 1080}, {8, 32}})
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(W3)->ArgsProduct({{256, 720, 1080}})->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace framefeed::bench
