#include "framefeed/kernels/gpu/nvdec_pool.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"

namespace framefeed::internal {

namespace {

constexpr int64_t kIdleBytes = int64_t{2} << 30;
constexpr std::chrono::milliseconds kInterruptPoll(50);

}  // namespace

absl::StatusOr<std::shared_ptr<void>> NvdecPool::TakeTurn(int engines) {
  const auto take = [&] {
    std::unique_lock lock(mutex_);
    const bool has_room = turn_ended_.wait_for(
        lock, kInterruptPoll, [&] { return turns_ < engines * kDecodersPerEngine; });
    if (has_room) ++turns_;
    return has_room;
  };
  while (!take()) FF_RETURN_IF_ERROR(CheckInterrupt());
  return std::shared_ptr<void>(this, [](NvdecPool* pool) {
    const std::lock_guard lock(pool->mutex_);
    --pool->turns_;
    pool->turn_ended_.notify_one();
  });
}

void NvdecPool::Keep(std::string kind, std::shared_ptr<void> decoder, int64_t bytes, int engines) {
  std::list<Idle> closed;  // Closing waits for the device, so it follows the lock's release.
  const auto idle = idle_.Lock();
  idle->push_front({std::move(kind), std::move(decoder), bytes});
  int count = 0;
  int64_t total = 0;
  const auto surplus = std::ranges::find_if(*idle, [&](const Idle& kept) {
    total += kept.bytes;
    return ++count > engines * kDecodersPerEngine && total > kIdleBytes;
  });
  closed.splice(closed.end(), *idle, surplus, idle->end());
}

std::shared_ptr<void> NvdecPool::Take(const std::string& kind) {
  const auto idle = idle_.Lock();
  const auto newest = std::ranges::find(*idle, kind, &Idle::kind);
  if (newest == idle->end()) return nullptr;
  std::shared_ptr<void> decoder = std::move(newest->decoder);
  idle->erase(newest);
  return decoder;
}

void NvdecPool::CloseIdle() {
  std::list<Idle> closed;
  closed.swap(*idle_.Lock());
}

}  // namespace framefeed::internal
