#include "framefeed/pipeline/schedule.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/sampling/orders/epoch_draws.h"
#include "framefeed/sampling/orders/neighbours.h"
#include "framefeed/sampling/orders/rank_share.h"

namespace framefeed::internal {

namespace {

// Apart from the streams that the pipeline derives.
enum Stream : uint64_t { kReplacements = 1 << 16, kRepeats, kBatchTransforms };

RankShare::Options ShareOptionsOf(const Spec& spec) {
  return {.rank = spec.rank,
          .ranks = spec.world_size,
          .batch_size = spec.visits_per_step,
          .drop_last = spec.drop_last,
          .exactly_once = spec.evaluation};
}

// Whether a rank gets a batch at each step, even if it has no sound sample for it.
bool GivesEveryBatch(const Spec& spec) {
  return spec.fill_batches || (spec.evaluation ? spec.keeps_step : spec.world_size > 1);
}

std::shared_ptr<const Neighbours> NeighboursAt(int64_t place,
                                               const std::shared_ptr<const Arrangement>& epoch,
                                               const Spec& spec) {
  // Evaluation gives the same samples on any number of ranks.
  if (spec.evaluation || epoch->indices.empty()) return nullptr;
  // With a budget, a rank's batch has consecutive places.
  return std::make_shared<Neighbours>(epoch, place, epoch->budget ? 1 : spec.world_size);
}

std::optional<InOrder> InOrderOf(const Arrangement& epoch, const Spec& spec) {
  const int64_t runs = std::max<int64_t>(epoch.runs, 1);
  if (!epoch.indices.empty() || runs % spec.world_size != 0) return std::nullopt;
  return InOrder{static_cast<int>(runs / spec.world_size), spec.threads};
}

}  // namespace

struct Position::Epoch {
  LoaderState origin;       // The state that it was located by.
  int64_t first_batch = 0;  // Where that state lies in step 0.
  int batches_per_step = 1;
  int arranged_ranks = 1;
  std::shared_ptr<const Arrangement> arrangement;
  std::shared_ptr<const RankShare> share;  // From the origin on.
};

int64_t Position::epoch() const { return epoch_->origin.epoch; }
int64_t Position::step() const { return batch_ / epoch_->batches_per_step; }
int Position::batch_in_step() const { return static_cast<int>(batch_ % epoch_->batches_per_step); }

int64_t Position::batches_left() const {
  return epoch_->share->steps() * epoch_->batches_per_step - batch_;
}

absl::StatusOr<Position> Schedule::Locate(const LoaderState& state, const Position* known) const {
  const int batches_per_step = spec_->repeats.batches;
  const int64_t grouped_visits = int64_t{state.grouped_ranks} * spec_->visits_per_step;
  if (grouped_visits < 0 || grouped_visits > limits::kRequestFrames)
    return InvalidArgument("no epoch is grouped for ", state.grouped_ranks, " ranks");
  if (state.spread_done < 0 || state.spread_done >= batches_per_step)
    return InvalidArgument("the epoch has no repeat ", state.spread_done);

  const auto epoch = std::make_shared<Position::Epoch>();
  epoch->origin = state;
  epoch->batches_per_step = batches_per_step;
  epoch->arranged_ranks = state.grouped_ranks > 0 ? state.grouped_ranks : spec_->world_size;
  if (known != nullptr && known->epoch() == state.epoch &&
      known->epoch_->arranged_ranks == epoch->arranged_ranks) {
    epoch->arrangement = known->epoch_->arrangement;
  } else {
    epoch->arrangement = std::make_shared<Arrangement>(spec_->order->Arrange(
        EpochDraws(spec_->seed, state.epoch).OfOrder(), epoch->arranged_ranks));
  }
  FF_ASSIGN_OR_RETURN(epoch->share,
                      RankShare::From({state.place, state.bucket_batches}, epoch->arrangement,
                                      epoch->arranged_ranks, ShareOptionsOf(*spec_)));
  // With other ranks or another batch size the step has other visits, and so begins again.
  const bool is_same_step =
      epoch->share->steps() > 0 && epoch->share->After(1).place == state.spread_end;
  epoch->first_batch = is_same_step ? state.spread_done : 0;
  return Position(epoch, epoch->first_batch);
}

LoaderState Schedule::StateAt(const Position& position) {
  const Position::Epoch& epoch = *position.epoch_;
  if (position.batches_left() == 0) return {.epoch = position.epoch() + 1};
  RankShare::Offset offset = epoch.share->After(position.step());
  const int done = position.batch_in_step();
  const bool follows_ranks = !epoch.arrangement->steps.empty() || epoch.arrangement->runs > 0;
  return {.epoch = position.epoch(),
          .place = offset.place,
          .grouped_ranks = follows_ranks ? epoch.arranged_ranks : 0,
          .bucket_batches = std::move(offset.bucket_batches),
          .spread_done = done,
          .spread_end = done > 0 ? epoch.share->After(position.step() + 1).place : 0};
}

StepAddress Schedule::AddressOf(const Position& position) const {
  return {{spec_->rank, spec_->world_size, spec_->keeps_step, position.epoch_->origin},
          position.batch_ - position.epoch_->first_batch};
}

Position Schedule::After(const Position& position, int64_t batches) {
  return {position.epoch_, position.batch_ + batches};
}

Position Schedule::After(const Position& position) const {
  // Every epoch has a start, so Locate cannot fail.
  if (position.batches_left() == 0) return *Locate(StateAt(position));
  return After(position, spec_->repeats.batches - position.batch_in_step());
}

StepPlan Schedule::PlanOf(const Position& position) const {
  const RankShare& rank_share = *position.epoch_->share;
  const int rows_per_visit = spec_->repeats.in_one_batch();
  StepPlan plan = {
      .batches = spec_->repeats.batches - position.batch_in_step(),
      .draw_replacement = [share = position.epoch_->share, step = position.step()](
                              Random& random) { return share->DrawReplacement(step, random); },
      .refills_empty_batches = GivesEveryBatch(*spec_),
      .real_slots = rank_share.RealSizeAt(position.step()) * rows_per_visit,
      .full_rows =
          spec_->fill_batches ? rank_share.FullSizeAt(position.step()) * rows_per_visit : 0};
  if (position.epoch_->arrangement->budget) {
    plan.draw_within_budget = [share = position.epoch_->share, step = position.step()](
                                  int64_t visit, int attempt, Random& random) {
      return share->DrawWithinBudget(step, visit, attempt, random);
    };
  }
  // Even a batch without a real row needs a sample, which gives it its fields and shapes.
  const int64_t visits = std::max<int64_t>(VisitsAt(position), plan.refills_empty_batches ? 1 : 0);
  plan.slots.reserve(visits * spec_->repeats.count);
  for (int64_t visit = 0; visit < visits; ++visit) {
    for (int repeat = position.batch_in_step(); repeat < spec_->repeats.count; ++repeat)
      plan.slots.push_back(SlotAt(position, visit, repeat));
  }
  return plan;
}

int64_t Schedule::VisitsAt(const Position& position) {
  return position.epoch_->share->SizeAt(position.step());
}

Request Schedule::RequestAt(const Position& position, int64_t visit) const {
  return SlotAt(position, visit, position.batch_in_step()).request;
}

StepPlan::Slot Schedule::SlotAt(const Position& position, int64_t visit, int repeat) const {
  const RankShare& share = *position.epoch_->share;
  const Repeats& repeats = spec_->repeats;
  const auto [index, place] = share.VisitAt(position.step(), visit);
  const Random of_visit = EpochDraws(spec_->seed, position.epoch()).At(place);
  const Random own = repeat == 0 ? of_visit : of_visit.Derive(kRepeats).Derive(repeat);
  const bool is_spread = repeats.batches > 1;
  return {
      .request = {.index = index,
                  .random = own,
                  .frames_random = repeats.same_frames ? of_visit : own,
                  .context = {position.epoch(), spec_->evaluation, share.BucketAt(position.step())},
                  .neighbours = NeighboursAt(place, position.epoch_->arrangement, *spec_),
                  .in_order = InOrderOf(*position.epoch_->arrangement, *spec_)},
      .replacements = of_visit.Derive(kReplacements),
      .batch_transforms = own.Derive(kBatchTransforms),
      .visit = visit,
      .batch = is_spread ? repeat - position.batch_in_step() : 0,
      .row = is_spread ? visit : visit * repeats.count + repeat};
}

int64_t Schedule::FilledBatchesLeft(const Position& position) const {
  if (!spec_->evaluation || GivesEveryBatch(*spec_)) return position.batches_left();
  int64_t count = 0;
  for (Position at = position; at.batches_left() > 0; at = After(at, 1)) count += VisitsAt(at) > 0;
  return count;
}

int64_t Schedule::SamplesInEpoch(const Position& position) const {
  const Position::Epoch& epoch = *position.epoch_;
  const std::shared_ptr<const RankShare> whole =
      *RankShare::From({}, epoch.arrangement, epoch.arranged_ranks, ShareOptionsOf(*spec_));
  int64_t visits = 0;
  for (int64_t step = 0; step < whole->steps(); ++step) visits += whole->SizeAt(step);
  return visits * spec_->repeats.count;
}

}  // namespace framefeed::internal
