#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/loader/batch.h"
#include "framefeed/loader/gpu_stacker.h"

namespace framefeed::internal {

// Boxes as float32 (n, 4), and pictures and masks decoded; other values as they are.
absl::StatusOr<Value> Realize(const Value& value, const BufferPool* pool = nullptr);

// Collects one batch. Samples arrive on any threads in any order, and their pictures are rendered
// straight into the batch's memory.
class BatchBuilder {
 public:
  // `pool` must outlive it. With `pads`, pictures that still differ in size are padded at the end,
  // at the cost of a copy.
  BatchBuilder(int64_t size, const BufferPool& pool, bool pads, const GpuStacker::Options& gpu = {})
      : pool_(pool), pads_(pads), gpu_(gpu), slots_(size) {}

  // May be called again for a slot after it fails.
  absl::Status Put(int64_t slot, std::string name, Sample sample);

  // Closes the gaps that empty slots leave. Fails if the samples differ in fields or shapes.
  absl::StatusOr<Batch> Finish();

 private:
  struct Slot {
    std::string name;
    std::map<std::string, Tensor> stacks;  // The whole batch's tensor, of which it filled a row.
    std::map<std::string, std::pair<Layout, bool>>
        pictures;  // Each one's layout, and whether it is a clip.
    GpuStacker::Pictures staged;
    Fields lists;
    Fields meta;
  };

  absl::StatusOr<Tensor> StackFor(const std::string& key, DType dtype, Shape shape);
  absl::Status Stack(int64_t slot, const std::string& key, const Value& value, Slot& filled);
  absl::Status PadToOneSize(const std::string& key);
  static absl::Status CheckAlike(const Slot& first, const Slot& other);

  const BufferPool& pool_;
  bool pads_;
  GpuStacker gpu_;
  std::vector<std::optional<Slot>> slots_;
  std::mutex mutex_;
  // By shape too, so that the outcome does not depend on which sample comes first.
  std::map<std::tuple<std::string, DType, Shape>, Tensor> stacks_;
};

}  // namespace framefeed::internal
