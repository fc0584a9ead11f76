#include "framefeed/core/threads/interrupt.h"

#include <utility>

namespace framefeed {
namespace {
thread_local InterruptScope* innermost = nullptr;
}  // namespace

InterruptScope::InterruptScope(std::function<bool()> should_stop)
    : should_stop_(std::move(should_stop)), outer_(std::exchange(innermost, this)) {}

InterruptScope::~InterruptScope() { innermost = outer_; }

absl::Status CheckInterrupt() {
  for (const InterruptScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
    if (scope->should_stop_()) return absl::CancelledError("interrupted");
  }
  return absl::OkStatus();
}

}  // namespace framefeed
