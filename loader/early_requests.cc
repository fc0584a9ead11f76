#include "framefeed/loader/early_requests.h"

namespace framefeed::internal {
namespace {

constexpr int kMostWaiting = 64;
// Requests cost less in a row, while their code is in the processor's caches.
constexpr int kAnnouncedAtOnce = 16;

}  // namespace

void EarlyRequests::Begin(const Position& step, int64_t visit) {
  const std::lock_guard lock(mutex_);
  if (std::pair(step.step(), visit) < std::pair(next_.step(), next_visit_)) {
    --waiting_;
  } else {
    overtaken_.emplace(step.step(), visit);
  }
  if (waiting_ + kAnnouncedAtOnce > kMostWaiting) return;
  while (waiting_ < kMostWaiting && next_.batches_left() > 0 && next_.step() <= last_step_) {
    if (next_visit_ == Schedule::VisitsAt(next_)) {
      next_ = schedule_.After(next_);
      next_visit_ = 0;
      continue;
    }
    const int64_t coming = next_visit_++;
    if (overtaken_.erase({next_.step(), coming}) > 0) continue;
    ++waiting_;
    pipeline_->WillMake(schedule_.RequestAt(next_, coming));
  }
}

}  // namespace framefeed::internal
