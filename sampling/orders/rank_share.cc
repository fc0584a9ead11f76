#include "framefeed/sampling/orders/rank_share.h"

#include <algorithm>
#include <utility>

#include "framefeed/sampling/orders/budget_share.h"

namespace framefeed::internal {

namespace {

int64_t DivideUp(int64_t count, int64_t divisor) { return (count + divisor - 1) / divisor; }

// Ranks take places in turn.
class PlaceShare final : public RankShare {
 public:
  PlaceShare(int64_t first, std::shared_ptr<const Arrangement> arrangement, const Options& options)
      : arrangement_(std::move(arrangement)), options_(options), first_(first) {}

  int64_t steps() const override { return DivideUp(VisitsAfter(0), options_.batch_size); }

  int64_t SizeAt(int64_t step) const override {
    return options_.exactly_once ? RealSizeAt(step) : BatchOf(VisitsAfter(0), step);
  }

  int64_t RealSizeAt(int64_t step) const override {
    return BatchOf(VisitsAfter(options_.rank), step);
  }

  int64_t FullSizeAt(int64_t) const override { return options_.batch_size; }

  Visit VisitAt(int64_t step, int64_t slot) const override {
    const int64_t place =
        first_ + (step * options_.batch_size + slot) * options_.ranks + options_.rank;
    const int64_t index = arrangement_->IndexAt(place);
    // Runs move a row's place with the number of ranks, and its draws must stay.
    if (arrangement_->runs > 0) return {index, place - place % arrangement_->size + index};
    return {index, place};
  }

  int64_t DrawReplacement(int64_t, Random& random) const override {
    if (options_.exactly_once || (options_.ranks == 1 && arrangement_->visits_all))
      return random.Integer(0, arrangement_->size - 1);
    const int64_t own_first = first_ % options_.ranks + options_.rank;
    const int64_t own =
        std::max<int64_t>(DivideUp(arrangement_->size - own_first, options_.ranks), 1);
    return arrangement_->IndexAt(own_first + random.Integer(0, own - 1) * options_.ranks);
  }

  Offset After(int64_t steps) const override {
    return {first_ + steps * options_.batch_size * options_.ranks};
  }

 private:
  int64_t BatchOf(int64_t visits, int64_t step) const {
    return std::clamp<int64_t>(visits - step * options_.batch_size, 0, options_.batch_size);
  }

  // Of a rank whose turn comes after so many others', up to the arrangement's end.
  int64_t VisitsAfter(int ranks) const {
    const int64_t left = arrangement_->size - first_;
    if (options_.drop_last)
      return left / (int64_t{options_.ranks} * options_.batch_size) * options_.batch_size;
    return DivideUp(left - ranks, options_.ranks);
  }

  std::shared_ptr<const Arrangement> arrangement_;
  Options options_;
  int64_t first_;
};

// Each bucket is a queue of batches, and ranks take those in turn. An arrangement without buckets
// has one queue. So the number of ranks may change within an epoch.
class BatchShare final : public RankShare {
 public:
  BatchShare(std::shared_ptr<const Arrangement> arrangement, int lanes, const Options& options)
      : arrangement_(std::move(arrangement)),
        options_(options),
        lanes_(lanes),
        queues_(std::max<size_t>(arrangement_->buckets.size(), 1)) {
    for (int64_t first = 0; const Arrangement::Step& step : arrangement_->steps) {
      const bool whole = step.visits == int64_t{step.batch_size} * lanes;
      if (whole || !options.drop_last) {
        queues_[step.bucket].steps.push_back({first, step.visits});
        queues_[step.bucket].batch_size = step.batch_size;
        arrivals_.push_back(step.bucket);
      }
      first += step.visits;
    }
  }

  // False if there is no such offset.
  bool StartAt(const Offset& start) {
    std::vector<int64_t> taken = start.bucket_batches;
    if (arrangement_->buckets.empty()) {
      const int batch_size = arrangement_->steps[0].batch_size;
      if (start.place % batch_size != 0) return false;
      taken = {start.place / batch_size};
    } else if (start.place == 0 && taken.empty()) {
      taken.resize(queues_.size());
    }
    if (taken.size() != queues_.size()) return false;
    for (size_t i = 0; i < queues_.size(); ++i) {
      if (taken[i] < 0 || taken[i] > BatchesIn(queues_[i])) return false;
      queues_[i].taken = taken[i];
    }
    // A bucket's turn comes when the arrangement reaches the first batch that the ranks need.
    std::vector<int64_t> arrived(queues_.size());
    for (const int bucket : arrivals_) {
      arrived[bucket] += lanes_;
      for (int64_t& next = taken[bucket]; next < arrived[bucket]; next += options_.ranks) {
        const bool whole = next + options_.ranks <= BatchesIn(queues_[bucket]);
        if (whole || !options_.drop_last) turns_.push_back({bucket, next});
      }
    }
    return true;
  }

  int64_t steps() const override { return std::ssize(turns_); }

  int64_t SizeAt(int64_t step) const override {
    if (options_.exactly_once) return RealSizeAt(step);
    const Turn& turn = turns_[step];
    return DivideUp(PlacesOf(queues_[turn.bucket], turn.first_batch + options_.rank).count, lanes_);
  }

  int64_t RealSizeAt(int64_t step) const override {
    const Queue& queue = queues_[turns_[step].bucket];
    const int64_t batch = turns_[step].first_batch + options_.rank;
    if (batch >= BatchesIn(queue)) return 0;
    return DivideUp(PlacesOf(queue, batch).count - batch % lanes_, lanes_);
  }

  int64_t FullSizeAt(int64_t step) const override {
    return queues_[turns_[step].bucket].batch_size;
  }

  Visit VisitAt(int64_t step, int64_t slot) const override {
    return VisitOf(queues_[turns_[step].bucket], turns_[step].first_batch + options_.rank, slot);
  }

  std::optional<Bucket> BucketAt(int64_t step) const override {
    if (arrangement_->buckets.empty()) return std::nullopt;
    return arrangement_->buckets[turns_[step].bucket];
  }

  int64_t DrawReplacement(int64_t step, Random& random) const override {
    // The bucket may have no sound sample, and a row that is not counted may come from another.
    if (options_.exactly_once && random.Integer(0, 1) == 0)
      return arrangement_->IndexAt(random.Integer(0, arrangement_->size - 1));
    const Queue& queue = queues_[turns_[step].bucket];
    if (!arrangement_->buckets.empty()) {
      // A small bucket may have given this rank nothing but the bad sample.
      const int64_t batch = random.Integer(0, BatchesIn(queue) - 1);
      return VisitOf(queue, batch, random.Integer(0, queue.batch_size - 1)).index;
    }
    if (options_.ranks == 1 && arrangement_->visits_all)
      return random.Integer(0, std::ranges::max(arrangement_->indices));
    const int64_t own_first = queue.taken % options_.ranks + options_.rank;
    const int64_t own = DivideUp(BatchesIn(queue) - own_first, options_.ranks) * queue.batch_size;
    const int64_t number = random.Integer(0, std::max<int64_t>(own, 1) - 1);
    return VisitOf(queue, own_first + number / queue.batch_size * options_.ranks,
                   number % queue.batch_size)
        .index;
  }

  Offset After(int64_t steps) const override {
    std::vector<int64_t> taken;
    for (const Queue& queue : queues_) taken.push_back(queue.taken);
    for (const Turn& turn : std::span(turns_).first(steps))
      taken[turn.bucket] =
          std::min(turn.first_batch + options_.ranks, BatchesIn(queues_[turn.bucket]));
    return OffsetOf(taken);
  }

 private:
  struct Places {
    int64_t first;
    int64_t count;
  };
  struct Queue {
    std::vector<Places> steps;  // Each holds a batch for every lane, interleaved.
    int batch_size = 0;
    int64_t taken = 0;  // Batches, before the share's first step.
  };
  struct Turn {
    int bucket;
    int64_t first_batch;  // Rank 0's.
  };

  int64_t BatchesIn(const Queue& queue) const { return std::ssize(queue.steps) * lanes_; }

  // A queue that runs out starts over, and so do the places of a step.
  Places PlacesOf(const Queue& queue, int64_t batch) const {
    return queue.steps[batch % BatchesIn(queue) / lanes_];
  }

  Visit VisitOf(const Queue& queue, int64_t batch, int64_t slot) const {
    const Places places = PlacesOf(queue, batch);
    const int64_t offset = slot * lanes_ + batch % lanes_;
    const int64_t place = places.first + offset % places.count;
    const int64_t laps = offset / places.count;
    return {arrangement_->IndexAt(place), place + laps * arrangement_->size};
  }

  Offset OffsetOf(const std::vector<int64_t>& taken) const {
    Offset offset;
    for (size_t i = 0; i < queues_.size(); ++i) offset.place += taken[i] * queues_[i].batch_size;
    if (!arrangement_->buckets.empty()) offset.bucket_batches = taken;
    return offset;
  }

  std::shared_ptr<const Arrangement> arrangement_;
  Options options_;
  int64_t lanes_;  // The ranks that the arrangement was made for.
  std::vector<Queue> queues_;
  std::vector<int> arrivals_;  // The bucket of each of the arrangement's steps.
  std::vector<Turn> turns_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const RankShare>> RankShare::From(
    const Offset& start, std::shared_ptr<const Arrangement> arrangement, int arranged_ranks,
    const Options& options) {
  const absl::Status no_such_place = InvalidArgument("the epoch has no place ", start.place);
  if (start.place < 0) return no_such_place;
  if (arrangement->budget) {
    auto share = ShareOfBudget(start.place, std::move(arrangement), options);
    if (!share) return no_such_place;
    return share;
  }
  if (arrangement->steps.empty()) {
    if (start.place > arrangement->size) return no_such_place;
    return std::make_shared<PlaceShare>(start.place, std::move(arrangement), options);
  }
  auto share = std::make_shared<BatchShare>(std::move(arrangement), arranged_ranks, options);
  if (!share->StartAt(start)) return no_such_place;
  return share;
}

}  // namespace framefeed::internal
