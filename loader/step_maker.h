#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "framefeed/loader/lookout.h"
#include "framefeed/loader/schedule.h"

namespace framefeed::internal {

// What became of one sample.
struct Outcome {
  std::vector<BadSample> bad;  // The sample itself, then any replacements that failed.
  absl::Status fatal;
};

struct Product {
  std::vector<Outcome> outcomes;          // By row.
  absl::StatusOr<Batch> batch = Batch();  // Empty if an outcome is fatal.
};

// Plans and renders the batches of one step. Within a task of OrderedWorkers all the threads help,
// and the one that ends last calls `done`. Elsewhere it is done when it returns. The
// schedule's `lookout` may be null.
void MakeStep(std::shared_ptr<const Schedule> schedule, int64_t step,
              std::function<void(std::vector<Product>)> done,
              std::shared_ptr<Lookout> lookout = nullptr);

}  // namespace framefeed::internal
