#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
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
    std::map<std::string, Tensor> rows;  // What it gives to each of the batch's tensors.
    std::map<std::string, std::pair<Layout, bool>>
        pictures;  // Each one's layout, and whether it is a clip.
    GpuStacker::Pictures staged;
    Fields lists;
    Fields meta;
  };

  // The batch's tensor for rows like these. It replaces one of another shape if `insist`, and is
  // else empty.
  absl::StatusOr<std::optional<Tensor>> StackFor(const std::string& key, DType dtype, Shape shape,
                                                 bool insist);
  // The slot's own row of that tensor if it fits, so that nothing need be copied.
  absl::StatusOr<Tensor> RowFor(int64_t slot, const std::string& key, DType dtype,
                                const Shape& shape);
  absl::Status Stack(int64_t slot, const std::string& key, const Value& value, Slot& filled);
  absl::Status PadToOneSize(const std::string& key);
  static absl::Status CheckAlike(const Slot& first, const Slot& other);

  const BufferPool& pool_;
  bool pads_;
  GpuStacker gpu_;
  std::vector<std::optional<Slot>> slots_;
  std::mutex mutex_;
  std::map<std::string, Tensor> stacks_;  // Shaped for whichever sample came first.
};

}  // namespace framefeed::internal
