#pragma once

#include <functional>

#include "absl/status/status.h"

namespace framefeed {

// While one lives, long calls on its thread poll `should_stop` and end with kCancelled once it is
// true. They poll about once per packet, so it must be cheap. Scopes nest.
class InterruptScope {
 public:
  explicit InterruptScope(std::function<bool()> should_stop);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  friend absl::Status CheckInterrupt();

  std::function<bool()> should_stop_;
  InterruptScope* outer_;
};

// kCancelled if a scope on this thread asks to stop.
absl::Status CheckInterrupt();

}  // namespace framefeed
