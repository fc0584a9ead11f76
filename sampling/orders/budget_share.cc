#include "framefeed/sampling/orders/budget_share.h"

#include <algorithm>
#include <utility>

namespace framefeed::internal {

namespace {

// Ranks take whole batches in turn. The batches do not depend on the number of ranks, which may
// therefore change within an epoch. In the last step, ranks that find none left start over.
class BudgetShare final : public RankShare {
 public:
  BudgetShare(int64_t first_batch, std::shared_ptr<const Arrangement> arrangement,
              const Options& options)
      : arrangement_(std::move(arrangement)), options_(options), first_batch_(first_batch) {}

  int64_t steps() const override {
    return (batches() - first_batch_ + (options_.drop_last ? 0 : options_.ranks - 1)) /
           options_.ranks;
  }

  int64_t SizeAt(int64_t step) const override {
    return options_.exactly_once ? RealSizeAt(step) : SizeOf(BatchAt(step) % batches());
  }

  int64_t RealSizeAt(int64_t step) const override {
    return BatchAt(step) < batches() ? SizeOf(BatchAt(step)) : 0;
  }

  // Copies of a sample would take a batch over its budget, so only an empty one is filled.
  int64_t FullSizeAt(int64_t) const override { return 1; }

  Visit VisitAt(int64_t step, int64_t slot) const override {
    const int64_t place = StartOf(BatchAt(step) % batches()) + slot;
    const int64_t laps = BatchAt(step) / batches();
    return {arrangement_->IndexAt(place), place + laps * arrangement_->size};
  }

  int64_t DrawReplacement(int64_t, Random& random) const override {
    // A few costly rows may be all that a rank has, and each of those may be bad.
    if (random.Integer(0, 1) == 0)
      return arrangement_->IndexAt(random.Integer(0, arrangement_->size - 1));
    const int64_t batch = OwnBatch(random.Integer(0, own_batches() - 1));
    return arrangement_->IndexAt(StartOf(batch) + random.Integer(0, SizeOf(batch) - 1));
  }

  // From a random visit of the rank's own, it takes the next that fits. Those may all be bad, so
  // late attempts search the batches of all ranks.
  std::optional<int64_t> DrawWithinBudget(int64_t step, int64_t slot, int attempt,
                                          Random& random) const override {
    constexpr int kAttemptsAmongOwn = 12;
    constexpr int64_t kMostBatchesSearched = 1024;
    const int64_t own = BatchAt(step) % batches();
    const double allowance = AllowanceOf(own, slot);
    const bool takes_any = attempt > kAttemptsAmongOwn;
    const int64_t count = takes_any ? batches() : own_batches();
    const int64_t start = random.Integer(0, count - 1);
    for (int64_t i = 0; i < std::min(count, kMostBatchesSearched); ++i) {
      const int64_t number = (start + i) % count;
      const int64_t batch = takes_any ? number : OwnBatch(number);
      const int64_t size = SizeOf(batch);
      const int64_t first = random.Integer(0, size - 1);
      for (int64_t offset = 0; offset < size; ++offset) {
        const int64_t place = StartOf(batch) + (first + offset) % size;
        if (place != StartOf(own) + slot && CostAt(place) <= allowance)
          return arrangement_->IndexAt(place);
      }
    }
    return std::nullopt;
  }

  Offset After(int64_t steps) const override {
    return {StartOf(std::min(first_batch_ + steps * options_.ranks, batches()))};
  }

 private:
  int64_t batches() const { return std::ssize(arrangement_->batch_ends); }
  int64_t BatchAt(int64_t step) const {
    return first_batch_ + step * options_.ranks + options_.rank;
  }
  int64_t StartOf(int64_t batch) const {
    return batch == 0 ? 0 : arrangement_->batch_ends[batch - 1];
  }
  int64_t SizeOf(int64_t batch) const { return StartOf(batch + 1) - StartOf(batch); }
  double CostAt(int64_t place) const {
    return arrangement_->budget->costs[arrangement_->IndexAt(place)];
  }

  // The batches of the whole epoch that replacements come from. With `exactly_once` those are all.
  int64_t own_stride() const { return options_.exactly_once ? 1 : options_.ranks; }
  int64_t own_first() const { return BatchAt(0) % own_stride(); }
  int64_t own_batches() const {
    return std::max<int64_t>((batches() - own_first() + own_stride() - 1) / own_stride(), 1);
  }
  int64_t OwnBatch(int64_t number) const {
    return (own_first() + number * own_stride()) % batches();
  }

  // The most that a slot's replacement may cost. Each slot has an equal part of the batch's spare
  // room, so any number of them can be replaced without knowing of each other.
  double AllowanceOf(int64_t batch, int64_t slot) const {
    const BatchBudget& budget = *arrangement_->budget;
    const auto size = static_cast<double>(SizeOf(batch));
    if (budget.counts_padding) return budget.limit / size;
    double room = budget.limit;
    for (int64_t place = StartOf(batch); place < StartOf(batch + 1); ++place) room -= CostAt(place);
    return CostAt(StartOf(batch) + slot) + room / size;
  }

  std::shared_ptr<const Arrangement> arrangement_;
  Options options_;
  int64_t first_batch_;
};

}  // namespace

std::shared_ptr<const RankShare> ShareOfBudget(int64_t place,
                                               std::shared_ptr<const Arrangement> arrangement,
                                               const RankShare::Options& options) {
  const std::vector<int64_t>& ends = arrangement->batch_ends;
  const int64_t first_batch = std::ranges::upper_bound(ends, place) - ends.begin();
  if (place != (first_batch == 0 ? 0 : ends[first_batch - 1])) return nullptr;
  return std::make_shared<BudgetShare>(first_batch, std::move(arrangement), options);
}

}  // namespace framefeed::internal
