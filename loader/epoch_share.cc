#include "framefeed/loader/epoch_share.h"

#include <algorithm>
#include <utility>

namespace framefeed::internal {

EpochShare::EpochShare(std::shared_ptr<const EpochSetup> setup, int64_t epoch, int64_t first_place,
                       int grouped_ranks)
    : setup_(std::move(setup)),
      epoch_(epoch),
      first_place_(first_place),
      grouped_ranks_(grouped_ranks),
      batch_size_(setup_->config.batch_size()),
      ranks_(setup_->config.world_size()),
      groups_(setup_->groups) {
  if (groups_ && grouped_ranks != ranks_)
    groups_ = std::make_shared<GroupSampler>(setup_->dataset->aspect_groups(), batch_size_,
                                             grouped_ranks);
}

int64_t EpochShare::SamplesFrom(int64_t place, int rank) const {
  const int64_t left = std::max<int64_t>(places() - place, 0);
  const int64_t step = ranks_ * batch_size_;
  if (setup_->config.drop_last()) return left / step * batch_size_;
  if (groups_) return (left + step - 1) / step * batch_size_;
  return (left + ranks_ - 1 - (setup_->config.evaluation() ? rank : 0)) / ranks_;
}

int64_t EpochShare::PlaceOf(int64_t number, int64_t first_place) const {
  const int rank = setup_->config.rank();
  if (!groups_) return first_place + number * ranks_ + rank;
  // The order interleaves the batches of the ranks that it was made for.
  const int64_t batch =
      (first_place / batch_size_ + number / batch_size_ * ranks_ + rank) % (places() / batch_size_);
  return (batch / grouped_ranks_ * batch_size_ + number % batch_size_) * grouped_ranks_ +
         batch % grouped_ranks_;
}

EpochOrder EpochShare::MakeOrder() const {
  const LoaderConfig& config = setup_->config;
  return groups_ ? EpochOrder(*groups_, grouped_ranks_, config.seed(), epoch_)
                 : EpochOrder(places(), config.shuffle(), config.seed(), epoch_);
}

int64_t EpochShare::DrawReplacement(const EpochOrder& order, Random& random) const {
  if (ranks_ == 1) return random.Integer(0, setup_->dataset->size() - 1);
  // Counting from the epoch's start makes the draw the same after a resume.
  const int64_t unit = groups_ ? batch_size_ : 1;
  const int64_t start = first_place_ % (ranks_ * unit);
  const int64_t own =
      ((places() - start) / unit - setup_->config.rank() + ranks_ - 1) / ranks_ * unit;
  return order.IndexAt(PlaceOf(random.Integer(0, std::max<int64_t>(own, 1) - 1), start));
}

}  // namespace framefeed::internal
