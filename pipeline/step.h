#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/pipeline/batch.h"
#include "framefeed/pipeline/loader_state.h"
#include "framefeed/sampling/orders/request.h"

// A step is the visits that a rank loads and renders together. They give one batch, or a batch for
// each repeat if repeats are spread.

namespace framefeed::internal {

// Everything that decides the batches of a step, given a spec.
struct StepPlan {
  // One sample of a batch.
  struct Slot {
    Request request;
    Random replacements;      // The same for all repeats of a visit, which so stay a set.
    Random batch_transforms;  // The draws for the batch, if this is its first slot.
    int64_t visit = 0;
    int batch = 0;  // Among the step's.
    int64_t row = 0;
  };

  std::vector<Slot> slots;  // By visit, and then by repeat.
  int batches = 1;
  // Gives the index of a sample that may stand in for a bad one. It is a pure function.
  std::function<int64_t(Random&)> draw_replacement;
  // Set if the batches have a budget. It gives a replacement that fits in a visit's place, if there
  // is one. `draw_replacement` then serves only a batch that has no other row.
  std::function<std::optional<int64_t>(int64_t visit, int attempt, Random&)> draw_within_budget;
  // Whether a batch whose samples are all skipped gets one replacement. A rank that lost a whole
  // batch would leave the others waiting for its gradients.
  bool refills_empty_batches = false;
  // A batch's later slots repeat samples of other batches, so that no rank has fewer.
  int64_t real_slots = 0;
  // With fill_batches the rows that each batch is filled to, and otherwise 0.
  int64_t full_rows = 0;
};

// What became of one slot.
struct SlotResult {
  std::vector<BadSample> bad;  // The sample itself, then any replacements that failed.
  absl::Status fatal;
  bool is_replaced = false;
};

struct BatchResult {
  std::vector<SlotResult> slots;          // By row.
  absl::StatusOr<Batch> batch = Batch();  // Empty if a slot's error is fatal.
  int64_t real_rows = 0;                  // The batch's later rows only fill it or its step.
};

using StepResult = std::vector<BatchResult>;

// Where the parts of one step run. No choice that it makes changes the step's result.
class TaskGroup {
 public:
  virtual ~TaskGroup() = default;

  // Runs part(0) to part(count - 1), now or later, on any threads. A part may call this again.
  virtual void Spawn(int64_t count, std::function<void(int64_t)> part) = 0;
  // Called just before a visit is loaded.
  virtual void OnVisit(int64_t visit) = 0;
  // Called once, by the part that ends last.
  virtual void OnDone(StepResult result) = 0;
};

}  // namespace framefeed::internal
