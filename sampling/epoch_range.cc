#include "framefeed/sampling/epoch_range.h"

#include <utility>

namespace framefeed::internal {

namespace {

thread_local int64_t present_epoch = 0;

}  // namespace

EpochScope::EpochScope(int64_t epoch) : outer_(std::exchange(present_epoch, epoch)) {}

EpochScope::~EpochScope() { present_epoch = outer_; }

bool IsDuring(std::span<const int32_t> epochs) {
  if (epochs.empty()) return true;
  const int64_t first = epochs.size() > 1 ? epochs[0] : 0;
  return present_epoch >= first && present_epoch < epochs.back();
}

}  // namespace framefeed::internal
