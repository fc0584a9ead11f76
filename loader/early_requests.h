#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "framefeed/pipeline/pipeline.h"
#include "framefeed/pipeline/schedule.h"

namespace framefeed::internal {

// Tells the dataset of an epoch's coming visits, so that their bytes travel from a server while
// earlier ones are decoded. Each visit is announced at most once, and never after it has begun. A
// bounded number are announced and not yet begun. Thread-safe.
class EarlyRequests {
 public:
  // It covers the visits from `start` to the end of its epoch, or to the end of `last_step`.
  EarlyRequests(std::shared_ptr<const Pipeline> pipeline, Schedule schedule, Position start,
                int64_t last_step = INT64_MAX)
      : pipeline_(std::move(pipeline)),
        schedule_(std::move(schedule)),
        last_step_(last_step),
        next_(std::move(start)) {}

  // Call it once as each visit begins. They may begin in any order.
  void Begin(const Position& step, int64_t visit);

 private:
  std::shared_ptr<const Pipeline> pipeline_;
  Schedule schedule_;
  int64_t last_step_;
  std::mutex mutex_;
  // The step and the visit that are to be announced next.
  Position next_;
  int64_t next_visit_ = 0;
  int waiting_ = 0;                                  // How many are announced and not yet begun.
  std::set<std::pair<int64_t, int64_t>> overtaken_;  // Steps and visits that began unannounced.
};

}  // namespace framefeed::internal
