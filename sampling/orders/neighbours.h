#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "framefeed/sampling/order.h"

namespace framefeed {

// The samples that a rank visits shortly before and after one place of an epoch. A dataset that
// joins several samples can draw them from here, and then finds them decoded already. They do not
// depend on the batch size, the threads or where the run was resumed.
class Neighbours {
 public:
  Neighbours(std::shared_ptr<const Arrangement> epoch, int64_t place, int ranks)
      : epoch_(std::move(epoch)), place_(place % epoch_->size), ranks_(ranks) {}

  // How many visits the rank has in the epoch.
  int64_t visits() const { return (epoch_->size - 1 - place_ % ranks_) / ranks_ + 1; }

  // The row of one of the `count` nearest visits, as the loader counts rows. Over an epoch, every
  // visit is drawn equally often on average. Requires a count from 1 to below visits().
  int64_t Draw(int count, Random& random) const {
    const int64_t distance = random.Integer(1, (count + 1) / 2);
    int64_t visit = place_ / ranks_ + (random.Integer(0, 1) == 0 ? -distance : distance);
    // Mirroring at the epoch's ends keeps the first and last visits as likely as the others.
    if (visit < 0) visit = -1 - visit;
    if (visit >= visits()) visit = 2 * visits() - 1 - visit;
    return epoch_->IndexAt(visit * ranks_ + place_ % ranks_);
  }

 private:
  std::shared_ptr<const Arrangement> epoch_;
  int64_t place_;
  int ranks_;
};

}  // namespace framefeed
