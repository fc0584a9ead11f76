#include "framefeed/loader/schedule.h"

#include <algorithm>
#include <utility>

#include "framefeed/loader/bound_order.h"

namespace framefeed::internal {

namespace {

// Apart from the streams that the pipeline derives.
enum Stream : uint64_t { kReplacements = 1 << 16, kRepeats, kBatchTransforms };

}  // namespace

absl::StatusOr<std::shared_ptr<const Schedule>> Schedule::From(
    std::shared_ptr<const EpochSetup> setup, const LoaderState& start) {
  const LoaderConfig& config = setup->config;
  auto schedule = std::make_shared<Schedule>();
  schedule->start_ = start;
  schedule->spread_ = SpreadOf(config);
  schedule->arranged_ranks_ = start.grouped_ranks > 0 ? start.grouped_ranks : config.world_size();
  schedule->arrangement_ = std::make_shared<Arrangement>(setup->dataset->order().Arrange(
      EpochDraws(config.seed(), start.epoch).OfOrder(), schedule->arranged_ranks_));
  schedule->setup_ = std::move(setup);
  FF_ASSIGN_OR_RETURN(schedule->deal_, schedule->DealFrom({start.place, start.bucket_batches}));
  if (start.spread_done < 0 || start.spread_done >= schedule->spread_)
    return InvalidArgument("the epoch has no repeat ", start.spread_done);
  // With other ranks or another batch size the step has other visits, and so begins again.
  if (schedule->steps() > 0 && schedule->deal_->After(1).place == start.spread_end)
    schedule->skipped_ = start.spread_done;
  return schedule;
}

std::shared_ptr<const Schedule> Schedule::AtItsEnd() const {
  auto ended = std::make_shared<Schedule>(*this);
  ended->deal_ = *DealFrom(deal_->End());
  ended->skipped_ = 0;
  return ended;
}

absl::StatusOr<std::shared_ptr<const Deal>> Schedule::DealFrom(
    const Deal::Position& position) const {
  const LoaderConfig& config = setup_->config;
  const Deal::Table table = {
      .rank = config.rank(),
      .ranks = config.world_size(),
      .batch_size = std::max(config.batch_size() * spread_ / RepeatsOf(config), 1),
      .drop_last = config.drop_last(),
      .exactly_once = config.evaluation()};
  return Deal::From(position, arrangement_, arranged_ranks_, table);
}

int64_t Schedule::own_batches() const {
  int64_t count = batches();
  for (int64_t step = 0; setup_->config.evaluation() && step < steps(); ++step) {
    if (deal_->SizeAt(step) == 0) count -= BatchesOf(step);
  }
  return count;
}

int64_t Schedule::SamplesInWholeEpoch() const {
  const std::shared_ptr<const Deal> whole = *DealFrom({});
  int64_t visits = 0;
  for (int64_t step = 0; step < whole->steps(); ++step) visits += whole->SizeAt(step);
  return visits * RepeatsOf(setup_->config);
}

std::vector<Schedule::Slot> Schedule::SlotsOf(int64_t step) const {
  const LoaderConfig& config = setup_->config;
  const EpochDraws draws(config.seed(), start_.epoch);
  const int repeats = RepeatsOf(config);
  const int first_repeat = spread_ - BatchesOf(step);
  std::vector<Slot> slots;
  for (int64_t number = 0; number < deal_->SizeAt(step); ++number) {
    const Deal::Visit visit = deal_->VisitAt(step, number);
    const Random of_visit = draws.At(visit.place);
    for (int repeat = first_repeat; repeat < repeats; ++repeat) {
      const Random own = repeat == 0 ? of_visit : of_visit.Derive(kRepeats).Derive(repeat);
      slots.push_back({.request = {visit.index,
                                   own,
                                   config.repeats().same_frames() ? of_visit : own,
                                   {start_.epoch, config.evaluation(), deal_->BucketAt(step)}},
                       .replacements = of_visit.Derive(kReplacements),
                       .visit = number,
                       .batch = spread_ > 1 ? repeat - first_repeat : 0,
                       .row = spread_ > 1 ? number : number * repeats + repeat});
    }
  }
  return slots;
}

Random Schedule::DrawsOfBatch(const Slot& first) {
  return first.request.random.Derive(kBatchTransforms);
}

LoaderState Schedule::StateAfter(int64_t batches) const {
  if (batches >= this->batches()) return {.epoch = start_.epoch + 1};
  const int64_t whole_steps = (batches + skipped_) / spread_;
  const auto spread_done = static_cast<int>((batches + skipped_) % spread_);
  Deal::Position position = deal_->After(whole_steps);
  return {.epoch = start_.epoch,
          .place = position.place,
          .grouped_ranks = arrangement_->steps.empty() ? 0 : arranged_ranks_,
          .bucket_batches = std::move(position.bucket_batches),
          .spread_done = spread_done,
          .spread_end = spread_done > 0 ? deal_->After(whole_steps + 1).place : 0};
}

}  // namespace framefeed::internal
