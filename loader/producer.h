#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "framefeed/loader/batch_builder.h"
#include "framefeed/loader/epoch_share.h"
#include "framefeed/loader/loader.h"
#include "framefeed/loader/padding.h"

namespace framefeed::internal {

// The workers' side of an epoch: one task per sample. Whichever ends last completes the batch.
class Producer {
 public:
  struct Outcome {
    std::vector<BadSample> bad;  // The sample itself, then any replacements that failed.
    absl::Status fatal;
  };
  struct Product {
    std::vector<Outcome> outcomes;  // By slot.
    absl::StatusOr<Batch> batch;    // Not made if an outcome is fatal.
  };

  explicit Producer(EpochShare share) : share_(std::move(share)), order_(share_.MakeOrder()) {}

  // Thread-safe.
  void Produce(int64_t number);
  // Requires that all its samples are done.
  Product Take(int64_t batch);

 private:
  struct Pending {
    int64_t first = 0;  // Its first sample's number.
    std::optional<BatchBuilder> builder;
    std::optional<BatchPlan> plan;
    std::atomic<int64_t> done = 0;
    Product product;
  };

  Pending& Find(int64_t batch);
  void Begin(Pending& pending, int64_t size, bool defers_jpegs) const;
  void Fill(Pending& pending, int64_t slot) const;
  void Replace(Pending& pending, int64_t slot) const;
  // True if the sample is bad, and on_error lets the run go on without it.
  bool PutOrBlame(Pending& pending, int64_t slot, int64_t index,
                  absl::StatusOr<Sample> sample) const;
  void Complete(Pending& pending) const;

  EpochShare share_;
  EpochOrder order_;
  std::mutex mutex_;
  std::map<int64_t, Pending> pending_;
};

}  // namespace framefeed::internal
