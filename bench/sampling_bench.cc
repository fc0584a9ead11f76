#include <algorithm>

#include "framefeed/bench/inputs.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/sampling/group_sampler.h"
#include "framefeed/tests/support/tables.h"

namespace framefeed::bench {
namespace {

void Sampler(benchmark::State& state, const char* yaml) {
  const auto sampler = Registry<FrameSampler>::Parse(yaml).value();
  uint64_t seed = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(sampler->Sample({300, 30}, 0, Random(seed++)).value());
  }
  Report(state, 1, 16 * sizeof(int64_t));
}

BENCHMARK_CAPTURE(Sampler, Strided, "{name: Strided, num_frames: 16, stride: 4}");
BENCHMARK_CAPTURE(Sampler, Uniform, "{name: Uniform, num_frames: 16}");
BENCHMARK_CAPTURE(Sampler, Interval, "{name: Interval, num_frames: 16, clip_duration: 2}");
BENCHMARK_CAPTURE(Sampler, Segment, "{name: Segment, num_frames: 16}");
BENCHMARK_CAPTURE(Sampler, ByRate, "ByRate");
BENCHMARK_CAPTURE(Sampler, ApproximateKeyFrames, "{name: ApproximateKeyFrames, num_frames: 16}");

void ArrangeEpoch(benchmark::State& state, const char* yaml) {
  test::Listed table(1'000'000);
  for (int64_t index = 0; index < table.size(); ++index) {
    table.labels.push_back(index % 400 * (index % 3));
    table.numbers.push_back(std::min(60 / (1 - Random(index).Real()), 4096.0));
    table.shapes.push_back({index % 3 == 0 ? Size{720, 1280} : Size{1280, 720}});
  }
  const auto order = table.Bind(yaml, {.batch_size = 16, .has_batch_size = false}).value();
  uint64_t epoch = 0;
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(order->Arrange(Random(epoch++), 8));
  Report(state, table.size(), table.size() * 8);
}

BENCHMARK_CAPTURE(ArrangeEpoch, Shuffle, "Shuffle");
BENCHMARK_CAPTURE(ArrangeEpoch, Weighted, "{name: Weighted, balance_classes: true}");
BENCHMARK_CAPTURE(ArrangeEpoch, Budget, "{name: Budget, column: tokens, limit: 4096}");
BENCHMARK_CAPTURE(ArrangeEpoch, PaddedBudget,
                  "{name: Budget, column: tokens, limit: 4096, count_padding: true}");
BENCHMARK_CAPTURE(ArrangeEpoch, MultiScale, "{name: MultiScale, sizes: [480, 640, 800]}");
BENCHMARK_CAPTURE(ArrangeEpoch, Buckets,
                  "{name: Buckets, buckets: [{size: [480, 832]}, {size: [832, 480]}]}");

void GroupOrder(benchmark::State& state) {
  std::vector<uint8_t> groups(state.range(0));
  for (size_t i = 0; i < groups.size(); i += 3) groups[i] = 1;
  const GroupSampler sampler(groups, 2, 8);
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(sampler.Order(Random(0)));
  Report(state, state.range(0), 8 * state.range(0));
}

BENCHMARK(GroupOrder)->Arg(100'000);

}  // namespace
}  // namespace framefeed::bench
