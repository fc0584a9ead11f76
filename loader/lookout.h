#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "framefeed/loader/schedule.h"

namespace framefeed::internal {

// Tells an epoch's dataset of the visits that come next, so that their bytes travel from a server
// while earlier ones are decoded. Thread-safe.
class Lookout {
 public:
  explicit Lookout(std::shared_ptr<const Schedule> schedule) : schedule_(std::move(schedule)) {}

  // Call it as each visit begins. They may begin in any order.
  void Begin(int64_t step, int64_t visit);

 private:
  using Place = std::pair<int64_t, int64_t>;  // A step, and one of its visits.

  // False at the epoch's end.
  bool TellOfNextVisit();

  std::shared_ptr<const Schedule> schedule_;
  std::atomic<bool> finished_ = false;
  std::mutex mutex_;
  int64_t next_step_ = 0;
  std::deque<std::pair<Place, Request>> untold_;
  std::set<Place> expected_;  // Told, and not yet begun.
  std::set<Place> begun_untold_;
};

}  // namespace framefeed::internal
