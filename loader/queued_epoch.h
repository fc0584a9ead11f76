#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "framefeed/loader/batch_queue.h"
#include "framefeed/loader/loader.h"
#include "framefeed/loader/loader_position.h"

namespace framefeed::internal {

// What Loader::StartEpoch gives: the consumer's side of a queue, up to the end of one epoch.
// Everything that depends on the batches' order, such as counting bad samples, happens here.
//
// Next is Fetch and then Count. A caller that fetches ahead, or may be interrupted before it has
// passed a batch on, makes the two calls itself. Python's binding does both.
class QueuedEpoch final : public Epoch {
 public:
  struct Fetched {
    Batch batch;
    int64_t progress = 0;  // How many of the epoch's batches it brings the consumer past.
    int64_t real_rows = 0;
    bool is_last = false;
  };

  // An epoch without batches, which fails unless `status` is OK.
  explicit QueuedEpoch(absl::Status status) : failure_(std::move(status)) {}
  // Requires a queue that is claimed, and progress that starts at its front.
  QueuedEpoch(std::shared_ptr<BatchQueue> queue, std::shared_ptr<Progress> progress,
              std::shared_ptr<WorkMeter> totals,
              std::function<void(const BadSample&)> on_bad_sample)
      : queue_(std::move(queue)),
        progress_(std::move(progress)),
        totals_(std::move(totals)),
        on_bad_sample_(std::move(on_bad_sample)) {}
  QueuedEpoch(const QueuedEpoch&) = delete;
  QueuedEpoch& operator=(const QueuedEpoch&) = delete;
  ~QueuedEpoch() override;

  absl::StatusOr<std::optional<Batch>> Next() override;

  absl::StatusOr<std::optional<Fetched>> Fetch();
  // Moves the loader's state past a batch. It may be called while Fetch runs, and never blocks.
  void Count(int64_t progress);
  // Moves it past any empty batches at the epoch's end. Requires that Fetch has given nothing.
  void CountRest();

 private:
  // Call it when the epoch's last batch has been taken.
  void End();
  // Reports the bad samples, and gives the batch unless they end the epoch.
  absl::StatusOr<Batch> Accept(BatchResult result);
  absl::Status Report(const SlotResult& slot);

  std::shared_ptr<BatchQueue> queue_;  // Null once the epoch has ended or failed.
  std::shared_ptr<Progress> progress_;
  std::shared_ptr<WorkMeter> totals_;
  std::function<void(const BadSample&)> on_bad_sample_;
  absl::Status failure_;
  int64_t taken_ = 0;
  int64_t bad_slots_ = 0;
  int64_t all_slots_ = 0;  // Counted at the first bad sample.
  std::set<int64_t> reported_;
};

}  // namespace framefeed::internal
