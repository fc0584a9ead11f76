#include "framefeed/sampling/epoch_order.h"

#include <numeric>

namespace framefeed {
namespace {
enum Stream : uint64_t { kOrder, kSamples };
}  // namespace

EpochOrder::EpochOrder(int64_t size, bool shuffle, uint64_t seed, int64_t epoch) : size_(size) {
  if (!shuffle) return;
  shuffled_.resize(size);
  std::iota(shuffled_.begin(), shuffled_.end(), 0);
  Random(seed).Derive(epoch).Derive(kOrder).Shuffle(std::span(shuffled_));
}

EpochOrder::EpochOrder(const GroupSampler& sampler, int world_size, uint64_t seed, int64_t epoch)
    : size_(sampler.size()) {
  const std::vector<int64_t> order = sampler.Order(Random(seed).Derive(epoch).Derive(kOrder));
  for (int64_t place = 0; place < size_; ++place) {
    shuffled_.push_back(order[place % world_size * (size_ / world_size) + place / world_size]);
  }
}

int64_t EpochOrder::IndexAt(int64_t place) const {
  return shuffled_.empty() ? place % size_ : shuffled_[place % size_];
}

Random EpochOrder::RandomAt(uint64_t seed, int64_t epoch, int64_t place) {
  return Random(seed).Derive(epoch).Derive(kSamples).Derive(place);
}

}  // namespace framefeed
