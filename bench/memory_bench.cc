#include <cstring>
#include <vector>

#include "framefeed/bench/inputs.h"
#include "framefeed/core/data/tensor.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::bench {
namespace {

// Writing a 20 MB batch into a recycled buffer, and into a fresh one.
void FillBatch(benchmark::State& state, bool pooled) {
  constexpr int64_t kBytes = 20 << 20;
  const BufferPool pool(1);
  for ([[maybe_unused]] const auto iteration : state) {
    const Tensor batch =
        Tensor::Allocate(DType::kUint8, {kBytes}, pooled ? &pool : nullptr).value();
    std::memset(batch.data(), 1, kBytes);
    benchmark::ClobberMemory();
  }
  Report(state, 1, kBytes);
}

BENCHMARK_CAPTURE(FillBatch, Pooled, true);
BENCHMARK_CAPTURE(FillBatch, Fresh, false);

void ReadPacket(benchmark::State& state) {
  const auto file = OpenFile(InputVideo(256)).value();
  std::vector<std::byte> packet(16 << 10);
  for ([[maybe_unused]] const auto iteration : state) Check(file->ReadAt(4096, packet).status());
  Report(state, 1, std::ssize(packet));
}

BENCHMARK(ReadPacket);

}  // namespace
}  // namespace framefeed::bench
