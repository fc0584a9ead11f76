#include "framefeed/loader/lookout.h"

namespace framefeed::internal {
namespace {

constexpr size_t kMostExpected = 64;
// Requests cost less in a row, while their code is in the processor's caches.
constexpr size_t kToldAtOnce = 16;

}  // namespace

void Lookout::Begin(int64_t step, int64_t visit) {
  if (finished_) return;
  const std::lock_guard lock(mutex_);
  if (expected_.erase({step, visit}) == 0) begun_untold_.insert({step, visit});
  if (expected_.size() + kToldAtOnce > kMostExpected) return;
  while (!finished_ && expected_.size() < kMostExpected) finished_ = !TellOfNextVisit();
}

bool Lookout::TellOfNextVisit() {
  for (; untold_.empty(); ++next_step_) {
    if (next_step_ >= schedule_->steps()) return false;
    for (const Schedule::Slot& slot : schedule_->SlotsOf(next_step_)) {
      const bool is_first_repeat = slot.visit == std::ssize(untold_);
      if (is_first_repeat) untold_.emplace_back(Place(next_step_, slot.visit), slot.request);
    }
  }
  const auto [place, request] = untold_.front();
  untold_.pop_front();
  if (begun_untold_.erase(place) > 0) return true;
  expected_.insert(place);
  schedule_->setup().dataset->WillLoad(request);
  return true;
}

}  // namespace framefeed::internal
