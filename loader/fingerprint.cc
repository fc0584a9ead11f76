#include "framefeed/loader/fingerprint.h"

#include <algorithm>
#include <bit>

#include "framefeed/loader/name_hashes.h"
#include "framefeed/sampling/orders/epoch_draws.h"

namespace framefeed::internal {

namespace {

// Two orders of a few samples often agree in one epoch by chance, so small datasets are compared
// over many.
constexpr int64_t kVisitsCompared = 1 << 16;
constexpr int64_t kMostEpochsCompared = 256;

Random WithStretches(Random hash, const Table& table) {
  for (int64_t index = 0; index < table.size(); ++index) {
    const auto [start, end] = table.StretchOf(index);
    hash = hash.Derive(std::bit_cast<uint64_t>(start)).Derive(std::bit_cast<uint64_t>(end));
  }
  return hash;
}

Random WithArrangement(Random hash, const Arrangement& epoch) {
  hash = hash.Derive(epoch.size);
  for (int64_t place = 0; place < epoch.size; ++place) hash = hash.Derive(epoch.IndexAt(place));
  for (const auto& [visits, batch_size, bucket] : epoch.steps)
    hash = hash.Derive(visits).Derive(batch_size).Derive(bucket);
  if (epoch.runs > 0) hash = hash.Derive(epoch.runs);
  for (const int64_t end : epoch.batch_ends) hash = hash.Derive(end);
  for (const auto& [size, frames] : epoch.buckets)
    hash = hash.Derive(size.height).Derive(size.width).Derive(frames);
  return hash;
}

// An order is hashed by its first epochs. Whatever it reads, such as weights, labels or shapes,
// counts in that way, and an order from outside needs no code for it.
Random WithOrder(Random hash, const Spec& spec) {
  int64_t visits = 0;
  for (int64_t number = 0; number < kMostEpochsCompared && visits < kVisitsCompared; ++number) {
    const Arrangement epoch =
        spec.order->Arrange(EpochDraws(spec.seed, number).OfOrder(), /*ranks=*/1);
    hash = WithArrangement(hash, epoch);
    visits += std::max(epoch.size, spec.table().size());
  }
  return hash;
}

}  // namespace

uint64_t Fingerprint(const Spec& spec) {
  const Table& table = spec.table();
  Random hash = Random(spec.seed).Derive(spec.repeats.count).Derive(spec.repeats.batches);
  hash = WithNames(hash.Derive(table.size()), table);
  hash = WithStretches(hash, table);
  hash = WithClasses(hash, table);
  return WithOrder(hash, spec).Bits();
}

}  // namespace framefeed::internal
