#include "framefeed/bench/inputs.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/epoch_order.h"
#include "framefeed/sampling/frame_sampler.h"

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

void ShuffleEpoch(benchmark::State& state) {
  int64_t epoch = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(EpochOrder(state.range(0), true, 0, epoch++).IndexAt(0));
  }
  Report(state, state.range(0), state.range(0) * 8);
}

BENCHMARK(ShuffleEpoch)->Arg(1'000'000);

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
