#pragma once

#include <memory>

#include "framefeed/loader/epoch_setup.h"
#include "framefeed/sampling/epoch_order.h"

namespace framefeed::internal {

// One rank's part of what is left of an epoch. All ranks follow one order and take its places in
// turn, or its batches if those are grouped. So one number tells where they all stand.
class EpochShare {
 public:
  // A grouped order depends on the number of ranks that began the epoch: `grouped_ranks`.
  EpochShare(std::shared_ptr<const EpochSetup> setup, int64_t epoch, int64_t first_place,
             int grouped_ranks);

  const EpochSetup& setup() const { return *setup_; }
  int64_t epoch() const { return epoch_; }
  int grouped_ranks() const { return grouped_ranks_; }

  // The length of the order of all ranks.
  int64_t places() const { return groups_ ? groups_->size() : setup_->dataset->size(); }
  int64_t samples() const { return SamplesFrom(first_place_, setup_->config.rank()); }
  int64_t samples_in_whole_epoch() const { return SamplesFrom(0, setup_->config.rank()); }
  int64_t batches() const { return (samples() + batch_size_ - 1) / batch_size_; }

  // Where all ranks are after as many batches each.
  int64_t PlaceAfter(int64_t batches) const {
    return first_place_ + batches * batch_size_ * ranks_;
  }
  bool EndsBy(int64_t place) const { return SamplesFrom(place, 0) == 0; }

  // The rest take this rank's samples by number, from 0, and the order that MakeOrder gave.
  EpochOrder MakeOrder() const;
  int64_t IndexOf(const EpochOrder& order, int64_t number) const {
    return order.IndexAt(PlaceOf(number));
  }
  Random RandomOf(int64_t number) const {
    return EpochOrder::RandomAt(setup_->config.seed(), epoch_, PlaceOf(number));
  }
  // One of this rank's own samples, so that ranks stay disjoint.
  int64_t DrawReplacement(const EpochOrder& order, Random& random) const;

 private:
  int64_t SamplesFrom(int64_t place, int rank) const;
  int64_t PlaceOf(int64_t number, int64_t first_place) const;
  int64_t PlaceOf(int64_t number) const { return PlaceOf(number, first_place_); }

  std::shared_ptr<const EpochSetup> setup_;
  int64_t epoch_;
  int64_t first_place_;
  int grouped_ranks_;
  int64_t batch_size_;
  int64_t ranks_;
  std::shared_ptr<const GroupSampler> groups_;
};

}  // namespace framefeed::internal
