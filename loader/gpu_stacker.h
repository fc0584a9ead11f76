#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "framefeed/kernels/gpu/gpu_staging.h"
#include "framefeed/loader/batch.h"

namespace framefeed::internal {

// Makes a batch's pictures on a GPU. Each is staged as its sample arrives, and all are rendered
// together at the end.
class GpuStacker {
 public:
  struct Options {
    Gpu* gpu = nullptr;
    DType float_type = DType::kFloat32;
    bool defers_jpegs = true;
  };
  // One sample's, by field.
  using Pictures = std::map<std::string, std::shared_ptr<const GpuStaging>>;
  struct Row {
    const std::string* name;
    const Pictures* pictures;
  };

  explicit GpuStacker(const Options& options) : options_(options) {}

  bool enabled() const { return options_.gpu != nullptr; }

  // Thread-safe.
  absl::StatusOr<std::shared_ptr<const GpuStaging>> Stage(const Picture& picture) const {
    return GpuStaging::Of(picture, *options_.gpu, options_.defers_jpegs);
  }

  // Requires rows with the same fields. Fails as RenderStaged does, or if their shapes differ.
  absl::Status Render(std::span<const Row> rows, bool pads, Batch& batch) const;

 private:
  Options options_;
};

// The error for two samples whose field has different shapes.
absl::Status CannotBatch(std::string_view key, std::string_view first_name, std::string_view first,
                         std::string_view other_name, std::string_view other);

}  // namespace framefeed::internal
