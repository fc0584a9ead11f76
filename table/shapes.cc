#include "framefeed/table/shapes.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/bad_sample.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/ordered_workers.h"

namespace framefeed::internal {

absl::StatusOr<std::vector<SampleShape>> ShapesOf(const std::shared_ptr<const Table>& table,
                                                  int threads) {
  constexpr int64_t kPerTask = 16;
  const int64_t tasks = (table->size() + kPerTask - 1) / kPerTask;
  const auto shapes = std::make_shared<std::vector<SampleShape>>(table->size());
  const auto failures = std::make_shared<std::vector<absl::Status>>(tasks);
  OrderedWorkers workers(threads, [table, shapes, failures](int64_t task) {
    const int64_t end = std::min((task + 1) * kPerTask, table->size());
    for (int64_t index = task * kPerTask; index < end && (*failures)[task].ok(); ++index) {
      const auto shape =
          WithContext(Guarded([&] { return table->ShapeOf(index); }), table->NameOf(index));
      (*shapes)[index] = shape.value_or(SampleShape());
      if (!shape.ok() && !CostsOnlyItsSample(shape.status())) (*failures)[task] = shape.status();
    }
  });
  workers.Allow(tasks);
  for (int64_t task = 0; task < tasks; ++task) {
    FF_RETURN_IF_ERROR(workers.Await(task + 1));
    FF_RETURN_IF_ERROR((*failures)[task]);
  }
  return std::move(*shapes);
}

}  // namespace framefeed::internal
