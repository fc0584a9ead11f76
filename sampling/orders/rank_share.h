#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "framefeed/sampling/order.h"

namespace framefeed::internal {

// One rank's part of what is left of an arrangement. At each step, every rank takes one batch.
class RankShare {
 public:
  struct Options {
    int rank = 0;
    int ranks = 1;
    int batch_size = 1;  // In visits, for an arrangement without steps.
    bool drop_last = false;
    bool exactly_once = false;  // Otherwise a few visits repeat, so that no rank has fewer.
  };

  // Where all ranks stand. It fits any number of them.
  struct Offset {
    int64_t place = 0;                         // The visits that they have taken.
    std::vector<int64_t> bucket_batches = {};  // With buckets, the batches taken from each.
  };

  struct Visit {
    int64_t index = 0;
    int64_t place = 0;  // It keys the visit's random draws.
  };

  // The arrangement was made for `arranged_ranks`. Fails if it has no such offset.
  static absl::StatusOr<std::shared_ptr<const RankShare>> From(
      const Offset& start, std::shared_ptr<const Arrangement> arrangement, int arranged_ranks,
      const Options& options);

  virtual ~RankShare() = default;

  // The same for all ranks.
  virtual int64_t steps() const = 0;
  // These take a step from 0 to below steps(). A batch is empty only with `exactly_once`.
  virtual int64_t SizeAt(int64_t step) const = 0;
  // The first visits of that batch, without those that repeat so that no rank has fewer.
  virtual int64_t RealSizeAt(int64_t step) const = 0;
  // What the batch would hold if the samples did not run out.
  virtual int64_t FullSizeAt(int64_t step) const = 0;
  // Slot 0 of an empty batch is a visit of another batch.
  virtual Visit VisitAt(int64_t step, int64_t slot) const = 0;
  virtual std::optional<Bucket> BucketAt(int64_t /*step*/) const { return std::nullopt; }
  // The index of a stand-in for a bad sample: from its bucket, or else from this rank's own
  // samples, so that ranks stay disjoint. With `exactly_once` it is never counted, and so may be
  // any rank's. The draw is the same after a resume.
  virtual int64_t DrawReplacement(int64_t step, Random& random) const = 0;
  // For an arrangement with a budget: a stand-in that keeps the batch within it, whichever other
  // slots are replaced. There may be none. Late attempts may take another rank's.
  virtual std::optional<int64_t> DrawWithinBudget(int64_t /*step*/, int64_t /*slot*/,
                                                  int /*attempt*/, Random& /*random*/) const {
    return std::nullopt;
  }

  virtual Offset After(int64_t steps) const = 0;
};

}  // namespace framefeed::internal
