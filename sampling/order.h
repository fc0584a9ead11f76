#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/status.h"
#include "framefeed/sampling/orders/request.h"
#include "framefeed/table/table.h"

namespace framefeed {

// The loader's keys that bear on an order.
struct OrderSettings {
  // How many visits of the dataset fill a batch of `samples`.
  absl::StatusOr<int> VisitsIn(int samples) const {
    if (samples % samples_per_visit == 0) return samples / samples_per_visit;
    return InvalidArgument("a batch_size of ", samples, " does not hold whole sets of ",
                           samples_per_visit, " repeats; make it a multiple, or set spread");
  }

  // Evaluation takes each sample once, whatever its weight.
  std::vector<double> WeightsOf(const Table& table) const {
    return evaluation ? std::vector<double>() : table.Weights();
  }

  int batch_size = 1;
  int samples_per_visit = 1;  // In one batch.
  bool shuffle = true;
  bool evaluation = false;     // An order that would leave a sample out must then fail.
  int threads = 1;             // For an order that must open every file.
  bool has_batch_size = true;  // False if batch_size is only the default.
};

// What each sample costs, such as its tokens, and how much a batch may cost.
struct BatchBudget {
  std::vector<double> costs;  // By index, for all the samples that one visit puts in a batch.
  double limit = 0;
  bool counts_padding = false;  // Each visit of a batch then costs as much as its costliest.
};

// The visits of one epoch, for all ranks together.
struct Arrangement {
  // Visits that ranks take in turn, to make one batch each.
  struct Step {
    int64_t visits = 0;  // At most batch_size for each rank.
    int batch_size = 0;  // In visits.
    int bucket = 0;      // Among `buckets`, if there are any.
  };

  int64_t IndexAt(int64_t place) const {
    place %= size;
    if (!indices.empty()) return indices[place];
    if (runs == 0) return place;
    const int64_t run = place % runs;
    return run * (size / runs) + std::min(run, size % runs) + place / runs;
  }

  int64_t size = 0;
  std::vector<int64_t> indices;  // By place. Empty if the rows keep their order.
  // Without indices: if positive, the rows are cut into this many runs, which take the places in
  // turn. A multiple of the ranks thus gives each rank whole runs.
  int64_t runs = 0;
  // They cover the places in turn. Empty if any run of places may make a batch.
  std::vector<Step> steps;
  std::vector<Bucket> buckets;
  bool visits_all = false;  // Any sample of the dataset may then stand in for a bad one.
  // With a budget there are no `steps`. Ranks take whole batches in turn, and a replacement for a
  // bad sample keeps its batch within the budget.
  std::shared_ptr<const BatchBudget> budget;
  std::vector<int64_t> batch_ends;  // With a budget, the place after each batch. None is empty.
};

// An order that is bound to a dataset. Thread-safe.
class Arranger {
 public:
  virtual ~Arranger() = default;

  // A pure function of its arguments. `random` may change the indices and the order of the steps,
  // but not how many steps or batches there are.
  virtual Arrangement Arrange(Random random, int ranks) const = 0;

  // Whether an epoch may visit a sample several times, which evaluation does not allow.
  virtual bool repeats_samples() const { return false; }

  // Whether a budget decides how many samples a batch has, so that batch_size is at most a bound.
  virtual bool has_budget() const { return false; }

  virtual std::optional<Bucket> BucketOf(int64_t /*index*/) const { return std::nullopt; }
};

// Decides which samples an epoch visits, and which share a batch. Ranks, repeats, resuming and the
// replacement of bad samples work on any order.
class Order {
 public:
  static constexpr std::string_view kKind = "order";
  using Bound = absl::StatusOr<std::shared_ptr<const Arranger>>;

  virtual ~Order() = default;

  virtual Bound Bind(const std::shared_ptr<const Table>& table,
                     const OrderSettings& settings) const = 0;
};

}  // namespace framefeed
