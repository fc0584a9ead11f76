#include "framefeed/loader/prefetcher.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <iterator>
#include <map>
#include <mutex>
#include <utility>

namespace framefeed::internal {

namespace {

constexpr int64_t kMostBatchesAhead = 4096;

int64_t BytesOf(const Batch& batch) {
  int64_t bytes = 1;
  for (const auto& [key, tensor] : batch.tensors) bytes += tensor.bytes();
  for (const auto& [key, values] : batch.lists) {
    for (const Value& value : values) {
      if (const auto* tensor = std::get_if<Tensor>(&value)) bytes += tensor->bytes();
    }
  }
  return bytes;
}

bool IsSound(const Product& product) {
  const auto is_sound = [](const Outcome& outcome) {
    return outcome.bad.empty() && outcome.fatal.ok();
  };
  return product.batch.ok() && std::ranges::all_of(product.outcomes, is_sound);
}

}  // namespace

// What the workers and the consumer share. Each task is one step of some epoch. Nothing is
// destroyed under the lock, as that may need Python's.
struct Prefetcher::Shelf : std::enable_shared_from_this<Shelf> {
  struct Epoch {
    explicit Epoch(const std::shared_ptr<const Schedule>& schedule)
        : schedule(schedule), lookout(std::make_shared<Lookout>(schedule)) {}

    std::shared_ptr<const Schedule> schedule;
    std::shared_ptr<Lookout> lookout;
  };

  void Produce(int64_t task) {
    std::unique_lock lock(mutex);
    const auto [first_task, epoch] = *std::prev(epochs.upper_bound(task));
    lock.unlock();
    const WorkScope decoding(Work::kDecoding, epoch.schedule->meter());
    MakeStep(
        epoch.schedule, task - first_task,
        [self = shared_from_this(), task](std::vector<Product> products) {
          const std::lock_guard storing(self->mutex);
          for (const Product& product : products) {
            if (product.batch.ok())
              self->largest_batch = std::max(self->largest_batch.load(), BytesOf(*product.batch));
          }
          std::ranges::move(products, std::back_inserter(self->made[task]));
        },
        epoch.lookout);
  }

  Product Take(int64_t task) {
    const std::lock_guard lock(mutex);
    std::deque<Product>& products = made.at(task);
    Product product = std::move(products.front());
    products.pop_front();
    if (products.empty()) made.erase(task);
    return product;
  }

  std::mutex mutex;
  std::map<int64_t, Epoch> epochs;  // By their first tasks.
  std::map<int64_t, std::deque<Product>> made;
  std::atomic<int64_t> largest_batch = 0;  // In bytes.
};

Prefetcher::Prefetcher(std::shared_ptr<const Schedule> schedule)
    : schedule_(std::move(schedule)),
      config_(schedule_->setup().config),
      shelf_(std::make_shared<Shelf>()),
      workers_(config_.threads(), [shelf = shelf_](int64_t task) { shelf->Produce(task); }) {
  shelf_->epochs.emplace(0, schedule_);
  workers_.Allow(TasksFor(std::min<int64_t>(config_.prefetch(), schedule_->batches())));
}

absl::StatusOr<Product> Prefetcher::Take() {
  const int64_t end = TasksFor(taken_ + 1);
  const auto look_ahead = [this] {
    return TasksFor(std::min(taken_ + BatchesThatFitInMemory(), schedule_->batches()));
  };
  FF_RETURN_IF_ERROR(workers_.Await(end, look_ahead));
  workers_.Allow(TasksFor(taken_ + 1 + config_.prefetch()));
  ++taken_;
  return shelf_->Take(end - 1);
}

int64_t Prefetcher::TasksFor(int64_t batches) {
  const int64_t beyond = batches - schedule_->batches();
  if (beyond <= 0) return first_task_ + schedule_->StepsFor(batches);
  const int64_t end = first_task_ + schedule_->steps();
  // A resumed epoch makes nothing but its own rest.
  const bool runs_on = config_.prefetch_next_epoch() && schedule_->start().place == 0;
  if (!runs_on || schedule_->start().epoch >= INT64_MAX - 1) return end;
  if (next_ == nullptr) {
    next_ = schedule_->Next();
    const std::lock_guard lock(shelf_->mutex);
    shelf_->epochs.emplace(end, next_);
  }
  return end + next_->StepsFor(std::min(beyond, next_->batches()));
}

int64_t Prefetcher::BatchesThatFitInMemory() const {
  const int64_t largest = shelf_->largest_batch;
  return largest == 0
             ? 0
             : std::min((int64_t{config_.prefetch_memory()} << 20) / largest, kMostBatchesAhead);
}

bool Prefetcher::Advance() {
  if (next_ == nullptr) return false;
  {
    const std::lock_guard lock(shelf_->mutex);
    shelf_->epochs.erase(first_task_);
  }
  first_task_ += schedule_->steps();
  schedule_ = std::move(next_);
  taken_ = 0;
  return true;
}

bool Prefetcher::MetTrouble() const {
  if (workers_.HasFailed()) return true;
  const std::lock_guard lock(shelf_->mutex);
  return !std::ranges::all_of(
      shelf_->made, [](const auto& step) { return std::ranges::all_of(step.second, IsSound); });
}

}  // namespace framefeed::internal
