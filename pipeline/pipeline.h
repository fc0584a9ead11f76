#pragma once

#include <memory>
#include <string>
#include <vector>

#include "framefeed/core/data/buffer_pool.h"
#include "framefeed/pipeline/spec.h"
#include "framefeed/pipeline/step.h"

namespace framefeed::internal {

// Makes samples from requests, and batches from plans. What it makes depends only on the spec and
// on those arguments, and not on the spec's rank. It has no threads of its own, and is thread-safe.
// No name, meta or finding that leaves it has a URL's secrets.
class Pipeline {
 public:
  explicit Pipeline(std::shared_ptr<const Spec> spec);
  ~Pipeline();

  const Spec& spec() const { return *spec_; }
  const Table& table() const { return spec_->table(); }
  const BufferPool& pool() const { return pool_; }
  std::string NameOf(int64_t index) const;

  // A request for one sample outside any epoch's order.
  Request RequestFor(int64_t index, Random random, int64_t epoch = 0) const;
  // As Dataset::WillLoad, for a request that MakeSample will get.
  void WillMake(const Request& request) const;
  // Loads a sample, applies the transforms, and adds `index`. Nothing is decoded unless a transform
  // needs pixels. An error starts with the name of the sample that is to blame.
  absl::StatusOr<Sample> MakeSample(const Request& request) const;
  absl::Status Inspect(int64_t index, Findings& findings) const;

  // Loads, renders and collates a step, and applies `on_error`. The work is done in the tasks that
  // it spawns, and the result goes to `tasks->OnDone`. `tasks` must keep the pipeline alive.
  void MakeStep(StepPlan plan, std::shared_ptr<TaskGroup> tasks) const;
  // Applies the batch transforms, with the context and the draws of the batch's first slot.
  absl::Status TransformBatch(Batch& batch, const StepPlan::Slot& first) const;
  // Makes a batch with the spec's collator, which gets the draws of the batch's first slot.
  absl::StatusOr<Batch> Collate(std::vector<Sample> samples, const StepPlan::Slot& first) const;

 private:
  std::shared_ptr<const Spec> spec_;
  BufferPool pool_;
  int64_t class_count_;
};

}  // namespace framefeed::internal
